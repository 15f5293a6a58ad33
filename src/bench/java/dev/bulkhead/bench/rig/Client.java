package dev.bulkhead.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A process that is timed from its start, under GNU time, which tells what it and its children have used. */
public final class Client implements AutoCloseable {

    public static final Duration PATIENCE = Duration.ofMinutes(15);

    /** The memory is the peak resident size of the largest process. */
    public record Usage(double cpuSeconds, long peakMegabytes) {}

    private final Path folder = Project.scratch();
    private final Thread reaper = new Thread(this::kill);
    private final long started;
    private final Process process;

    public Client(List<String> command) throws IOException, InterruptedException {
        List<String> timed = new ArrayList<>(List.of("time", "--quiet", "--format=%U %S %M", "--output=usage"));
        timed.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(timed)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.startsWith("MYSQL"));
        flushDisks();
        started = System.nanoTime();
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Times a command that has to end with this exit code. */
    public static Timing run(String who, long rows, List<String> command, int exitCode) throws Exception {
        try (Client client = new Client(command)) {
            Usage usage = client.finish(exitCode);
            return new Timing(who, rows, client.seconds(), Optional.of(usage));
        }
    }

    /** So that no turn pays for writing what came before it. */
    public static void flushDisks() throws IOException, InterruptedException {
        new ProcessBuilder("sync").start().waitFor();
    }

    public double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    public void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw failure("ended early, with exit " + process.exitValue());
        }
    }

    /** Asks it to wind up, as a service manager would. */
    public Usage terminate() throws IOException, InterruptedException {
        process.children().forEach(ProcessHandle::destroy);
        return finish(0);
    }

    public Usage finish(int exitCode) throws IOException, InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw failure("has not ended within " + PATIENCE.toMinutes() + " minutes");
        }
        if (process.exitValue() != exitCode) {
            throw failure("ended with exit " + process.exitValue() + " instead of " + exitCode);
        }
        String[] used = Files.readString(folder.resolve("usage")).strip().split(" ", -1);
        return new Usage(Double.parseDouble(used[0]) + Double.parseDouble(used[1]), Long.parseLong(used[2]) >> 10);
    }

    public String output() throws IOException {
        return new String(Files.readAllBytes(folder.resolve("output")), UTF_8);
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }

    private void kill() {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private IllegalStateException failure(String what) throws IOException {
        String output = output();
        return new IllegalStateException(
                "The client in " + folder + " " + what + ":\n" + output.substring(Math.max(0, output.length() - 2000)));
    }
}
