package dev.bulkhead.state;

import dev.bulkhead.model.Daemon;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Asks a running job to stop by a file in its folder, which also reaches another container or machine. The file is
 * named for one process, so one that is left behind stops no other. It is empty, so it fits on a full disk.
 */
public final class StopRequests {
    private static final String PREFIX = "stop-";
    private static final long POLL_MILLIS = 100;

    private StopRequests() {}

    /**
     * Returns once the process has ended, or false at once if there is none.
     *
     * @param asked runs when the request has been made
     */
    public static boolean stop(Path folder, Runnable asked) throws IOException, InterruptedException {
        try {
            Optional<String> process = FolderLock.runner(folder);
            if (process.isEmpty()) {
                return false;
            }
            Path request = folder.resolve(PREFIX + process.get());
            try {
                Files.createFile(request);
            } catch (FileAlreadyExistsException askedAlready) {
                // Both wait.
            }
            asked.run();
            awaitEnd(folder, process.get(), ChronoUnit.FOREVER.getDuration());
            Files.deleteIfExists(request);
            return true;
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
    }

    /** Returns whether the folder's {@link StateFolder#runner} has ceased to be this one in time. */
    public static boolean awaitEnd(Path folder, String process, Duration timeout)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (FolderLock.runner(folder).equals(Optional.of(process))) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }

    static boolean isRequest(String file) {
        return file.startsWith(PREFIX) && FolderLock.isName(file.substring(PREFIX.length()));
    }

    /** Starts a thread that runs the action once if a request comes, and ends when it is interrupted. */
    static Thread watch(Path folder, String process, Runnable action) {
        File request = folder.resolve(PREFIX + process).toFile();
        Thread watcher = Daemon.thread("bulkhead-stop", () -> {
            try {
                while (!request.delete()) {
                    Thread.sleep(2 * POLL_MILLIS);
                }
                action.run();
            } catch (InterruptedException released) {
                Thread.currentThread().interrupt();
            }
        });
        watcher.start();
        return watcher;
    }
}
