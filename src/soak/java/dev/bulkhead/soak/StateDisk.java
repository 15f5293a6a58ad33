package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A worker's state folder. One that can be filled is a small file system in a mount namespace, which goes when the soak does. */
final class StateDisk implements AutoCloseable {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path folder;
    private final Optional<Process> namespace;
    private volatile Instant lastFull = Instant.MIN;

    StateDisk(Path folder, boolean fillable) throws IOException {
        this.folder = Files.createDirectories(folder);
        namespace = fillable ? Optional.of(mount(folder)) : Optional.empty();
    }

    private static Process mount(Path folder) throws IOException {
        String refusal;
        try {
            Process holder = new ProcessBuilder(
                            "unshare",
                            ROOT ? "-m" : "-rm",
                            "sh",
                            "-c",
                            "mount -t tmpfs -o size=128m state \"$0\" && echo mounted && exec cat",
                            folder.toString())
                    .redirectErrorStream(true)
                    .start();
            refusal = holder.inputReader(UTF_8).readLine();
            if ("mounted".equals(refusal)) {
                return holder;
            }
        } catch (IOException missing) {
            refusal = missing.getMessage();
        }
        throw new Soak.Refusal("A disk to fill takes a mount namespace, which this system refuses: " + refusal
                + "\nRun as root, allow user namespaces, or name other kinds than fill-disk with --only.");
    }

    /** As the job knows it. */
    Path inside() {
        return folder;
    }

    /** As the soak reaches it. */
    Path outside() {
        return namespace
                .map(holder -> Path.of("/proc/" + holder.pid() + "/root" + folder))
                .orElse(folder);
    }

    /** What has to precede a command that is to see it. */
    List<String> entrance() {
        List<String> command = new ArrayList<>();
        namespace.ifPresent(holder -> {
            command.addAll(List.of("nsenter", "--target", String.valueOf(holder.pid()), "--mount"));
            command.addAll(ROOT ? List.of() : List.of("--user", "--preserve-credentials"));
        });
        return command;
    }

    /** Takes all its room, and whatever is freed meanwhile. Returns whether none was left. */
    synchronized boolean fill(Duration length) throws IOException {
        Path filler = outside().resolve("filler");
        AtomicBoolean full = new AtomicBoolean();
        try (OutputStream out = Files.newOutputStream(filler)) {
            lastFull = Instant.MAX;
            Wait.until(length, () -> {
                try {
                    while (true) {
                        out.write(new byte[1 << 16]);
                    }
                } catch (IOException noRoom) {
                    full.compareAndSet(false, filler.toFile().getUsableSpace() == 0);
                }
                return false;
            });
        } finally {
            Files.deleteIfExists(filler);
            lastFull = Instant.now();
        }
        return full.get();
    }

    boolean wasFullSince(Instant time) {
        return lastFull.isAfter(time);
    }

    /** The backlog's files that hold this text. */
    List<Path> backlogsWith(String text) {
        File[] files = outside().resolve("backlog").toFile().listFiles();
        return Stream.of(files == null ? new File[0] : files)
                .map(File::toPath)
                .filter(file -> holds(file, text))
                .toList();
    }

    private static boolean holds(Path file, String text) {
        try {
            return Files.readString(file, ISO_8859_1).contains(text);
        } catch (IOException replayed) {
            return false;
        }
    }

    /** Leaves its files in the folder that it has covered. */
    void keep() {
        namespace.ifPresent(holder -> Programs.copy(outside(), folder));
    }

    @Override
    public void close() {
        namespace.ifPresent(Process::destroy);
    }
}
