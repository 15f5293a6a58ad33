package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.LoggedProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** Any program, such as the launcher or Maven, with the tests' own Java as {@code JAVA_HOME}. */
final class Program extends LoggedProcess {

    Program(Path folder, Map<String, String> variables, Object... command) throws IOException {
        super(
                builder(folder, variables, command),
                Files.createTempFile(folder, "output", ".log"),
                Duration.ofMinutes(10));
    }

    Program(Path folder, Object... command) throws IOException {
        this(folder, Map.of(), command);
    }

    void awaitOutput(String... texts) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(output()).contains(texts));
    }

    /** Ends its input, waits for its end, and returns the output. */
    @Override
    public String expect(int exit) throws InterruptedException {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return super.expect(exit);
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            super.close();
        }
    }

    private static ProcessBuilder builder(Path folder, Map<String, String> variables, Object... command) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(Object::toString).toList()).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(variables);
        return builder;
    }
}
