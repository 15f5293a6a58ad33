package dev.bulkhead.deploy;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.LoggedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A container's command as a plain process. A folder stands for its root, and outlasts it as a volume would. */
final class ContainerProcess implements AutoCloseable {

    private static final Pattern MOUNTED = Pattern.compile("/etc/bulkhead/|/run/secrets/");

    private final Path root;
    private final LoggedProcess process;

    ContainerProcess(Path root, ContainerPlan plan) throws IOException {
        this.root = root;
        for (Map.Entry<String, String> file : plan.files().entrySet()) {
            Path path = Path.of(root + file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, underRoot(file.getValue()));
        }
        List<String> command =
                new ArrayList<>(List.of(Path.of("bin/bulkhead").toAbsolutePath().toString()));
        plan.arguments().forEach(argument -> command.add(underRoot(argument)));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(
                        Files.createDirectories(Path.of(root + plan.folder())).toFile());
        builder.environment().putAll(plan.variables());
        process = new LoggedProcess(builder, Files.createTempFile(root, "output", ".log"), Duration.ofMinutes(2));
    }

    /** Waits for a state, which an exception counts as not reached. */
    void reaches(Callable<Boolean> state) {
        try {
            await().atMost(Duration.ofSeconds(90))
                    .failFast(() -> !process.isAlive())
                    .ignoreExceptions()
                    .until(state);
        } catch (RuntimeException missed) {
            throw new AssertionError(process.output(), missed);
        }
    }

    /** Sends SIGTERM, and returns the output. */
    String stop(int exit) throws InterruptedException {
        process.terminate();
        return expect(exit);
    }

    /** Waits for the end, and returns the output. */
    String expect(int exit) throws InterruptedException {
        return process.expect(exit);
    }

    @Override
    public void close() {
        process.close();
    }

    private String underRoot(String text) {
        return MOUNTED.matcher(text).replaceAll(Matcher.quoteReplacement(root.toString()) + "$0");
    }
}
