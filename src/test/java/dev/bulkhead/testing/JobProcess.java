package dev.bulkhead.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** {@code bulkhead run} or {@code bulkhead agent} as a process of its own, from the tests' classes. Its job file, state and log are named after it. */
public final class JobProcess implements AutoCloseable {
    private final String name;
    private final Path folder;
    private final String command;
    private final String heap;
    private volatile LoggedProcess process;

    public JobProcess(Path folder, String name, String settings) throws IOException {
        this(folder, name, "run", "-Xmx256m", settings + "state.dir: '" + folder.resolve(name) + "'\n");
    }

    /** An agent of this name, in the heap that it is said to need. */
    public static JobProcess agent(Path folder, String name, String settings) throws IOException {
        String own = "name: " + name + "\nspool.dir: '" + folder.resolve(name) + "'\n";
        return new JobProcess(folder, name, "agent", "-Xmx64m", settings + own);
    }

    private JobProcess(Path folder, String name, String command, String heap, String settings) throws IOException {
        this.command = command;
        this.heap = heap;
        this.name = name;
        this.folder = folder;
        Files.writeString(file(), settings);
        start();
    }

    public String name() {
        return name;
    }

    public Path file() {
        return folder.resolve(name + ".yaml");
    }

    public Path stateDir() {
        return folder.resolve(name);
    }

    private void start() throws IOException {
        process = new LoggedProcess(
                Processes.java(List.of(heap), Main.class, command, file().toString()),
                folder.resolve(name + ".log"),
                Duration.ofMinutes(2));
    }

    public void killAndStart() throws IOException {
        close();
        start();
    }

    /** Sends a signal, such as {@code STOP}. */
    public void signal(String signal) throws IOException, InterruptedException {
        process.signal(signal);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void assertAlive() {
        assertThat(isAlive()).as(this::output).isTrue();
    }

    public String output() {
        return "\n" + name + ":\n" + process.output();
    }

    /** Waits for the end, and returns the output. */
    public String expect(int exit) throws InterruptedException {
        process.expect(exit);
        return output();
    }

    /** It has to end well after SIGTERM. */
    public String stop() throws InterruptedException {
        process.terminate();
        return expect(0);
    }

    /** Kills it. */
    @Override
    public void close() {
        process.close();
    }
}
