package dev.bulkhead.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A job's own files. One process at a time holds it; any of that process's threads may write. */
public final class StateFolder implements AutoCloseable {

    private static final String SUMMARY = "summary.json";
    private static final String STATUS = "status.json";

    private final Path folder;
    private final FolderLock lock;
    private final SummaryJson summaries = new SummaryJson();

    private StateFolder(Path folder, FolderLock lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Creates the folder if need be, and takes it. Throws a {@link JobAlreadyRunningException} if it is taken. */
    public static StateFolder lock(Path folder) throws IOException {
        StateFolder state;
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            state = new StateFolder(folder, FolderLock.acquire(folder));
        } catch (IOException e) {
            throw unusable(folder, e);
        }
        try {
            Path status = folder.resolve(STATUS);
            if (Files.exists(status)) {
                StatusJson.read(text(status), status);
            }
            // From now on the last run's ending must not pass for this one's.
            state.writeStatus(new JobReport("", RunKind.NEW, JobStatus.RUNNING, null, false, List.of(), Duration.ZERO));
            return state;
        } catch (IOException e) {
            state.close();
            throw e;
        }
    }

    /** How the job that uses the folder stands, or nothing if it has never run. Any process may ask at any time. */
    public static Optional<JobReport> readStatus(Path folder, String job) throws IOException {
        Path file = folder.resolve(STATUS);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        record Seen(String status, boolean running) {}
        Seen seen;
        try {
            seen = FolderLock.probe(folder, running -> new Seen(text(file), running));
        } catch (IOException e) {
            throw unusable(folder, e);
        }
        JobReport last = StatusJson.read(seen.status(), file)
                .orElseThrow(() -> new IOException(file + " is damaged. The job's next run replaces it"));
        boolean died = last.status() == JobStatus.RUNNING && !seen.running();
        return Optional.of(new JobReport(
                last.job().isEmpty() ? job : last.job(),
                last.kind(),
                died ? JobStatus.FAILED : last.status(),
                died
                        ? "The job's process died before it finished; its tables are shown as last recorded. Run it again"
                        : last.error(),
                last.failedFast(),
                last.tables(),
                last.elapsed()));
    }

    public static boolean holdsStatus(Path folder) {
        return Files.isRegularFile(folder.resolve(STATUS));
    }

    public static Path summaryFile(Path folder) {
        return folder.resolve(SUMMARY);
    }

    public synchronized void writeSummary(JobReport report) throws IOException {
        replace(SUMMARY, Json.object(json -> summaries.writeFields(report, json), true), report);
    }

    public synchronized void writeStatus(JobReport report) throws IOException {
        replace(STATUS, Json.object(json -> StatusJson.writeFields(report, json), false), report);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    /** Writes through a stream, since an interrupt would close a channel and lose a canceled job's summary. */
    private void replace(String name, byte[] content, JobReport report) throws IOException {
        Path next = folder.resolve(name + ".next");
        try {
            try (FileOutputStream out = new FileOutputStream(next.toFile())) {
                out.write(content);
                out.write('\n');
                if (report.status() != JobStatus.RUNNING) {
                    out.getFD().sync();
                }
            }
            Files.move(next, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    private static IOException unusable(Path folder, IOException error) {
        String reason = error.getMessage();
        if (error instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (error instanceof FileAlreadyExistsException) {
            reason = "a file has its name";
        } else if (error instanceof FileSystemException system && system.getReason() != null) {
            reason = system.getReason();
        }
        return new IOException(
                "The state folder " + folder + " cannot be used (" + reason + "). Mend that, or set another state.dir",
                error);
    }
}
