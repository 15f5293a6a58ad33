package dev.bulkhead.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A process whose output is appended to a file, and shown if it does not end as expected. */
public class LoggedProcess implements AutoCloseable {
    protected final Process process;
    private final Path log;
    private final Duration patience;

    /** Starts it. {@link #expect} waits for as long as {@code patience}. */
    public LoggedProcess(ProcessBuilder builder, Path log, Duration patience) throws IOException {
        this.log = log;
        this.patience = patience;
        this.process = builder.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    /** So far, which may be the middle of a character. */
    public String output() {
        return Unchecked.get(() -> new String(Files.readAllBytes(log), UTF_8));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends a signal, such as {@code STOP}. */
    public void signal(String name) throws IOException, InterruptedException {
        Processes.signal(name, process.pid());
    }

    /** Sends SIGTERM. */
    public void terminate() {
        process.destroy();
    }

    /** Waits for the end, and returns the output. */
    public String expect(int exit) throws InterruptedException {
        boolean ended = process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS);
        close();
        String text = output();
        assertThat(ended).as("%s ended in time:%n%s", log.getFileName(), text).isTrue();
        assertThat(process.exitValue()).as("%s:%n%s", log.getFileName(), text).isEqualTo(exit);
        return text;
    }

    /** Kills it. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
