package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code bulkhead ask} on the terminal that util-linux's {@code script} makes. It inherits no variable but the path. */
final class PseudoTerminal implements AutoCloseable {
    /** Tells the terminal to mark pastes, which JLine does once it has the terminal in raw mode. */
    private static final String READING = "\033[?2004h";

    private static final String SHELL =
            "trap : INT; stty rows 50 cols 200; \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC dev.bulkhead.cli.Main ask;"
                    + " echo \"exit $?\"; stty -a; echo ended";

    private final Process process;
    private final Path screen;
    private int seen;

    PseudoTerminal(Path folder, Map<String, String> variables) throws IOException {
        screen = Files.createTempFile(folder, "screen", ".log");
        // A build that runs in the background ignores SIGINT, and so would all that it starts.
        ProcessBuilder builder = new ProcessBuilder("env", "--default-signal", "script", "-qfc", SHELL, "/dev/null")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile());
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        builder.environment().putAll(variables);
        builder.environment()
                .putAll(Map.of(
                        "TERM",
                        "xterm",
                        "SHELL",
                        "/bin/sh",
                        "JAVA",
                        Processes.JAVA,
                        "CLASSPATH",
                        Arrays.stream(System.getProperty("java.class.path").split(":"))
                                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                                .collect(Collectors.joining(":"))));
        process = builder.start();
    }

    /** Types once the next prompt is there. */
    void enter(String keys) throws IOException {
        see(READING);
        press(keys);
    }

    void press(String keys) throws IOException {
        process.getOutputStream().write(keys.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Waits for a text that follows the one seen last. */
    void see(String text) throws IOException {
        await().pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(screen().substring(seen)).contains(text));
        seen = screen().indexOf(text, seen) + text.length();
    }

    String screen() throws IOException {
        return new String(Files.readAllBytes(screen), UTF_8);
    }

    /** SIGTERM, for Bulkhead alone. */
    void terminate() {
        process.descendants()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .forEach(ProcessHandle::destroy);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
