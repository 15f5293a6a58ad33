package dev.bulkhead.cli;

import dev.bulkhead.testing.LoggedProcess;
import dev.bulkhead.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged jar as a process of its own, in an ASCII locale. */
final class JarProcess extends LoggedProcess {

    private static final File JAR = Packaged.JAR.toFile();
    private static final File CLASSES = new File("target/bulkhead.jsa").getAbsoluteFile();

    JarProcess(Path folder, List<String> javaOptions, String... arguments) throws IOException {
        this(folder, javaOptions, Map.of(), arguments);
    }

    JarProcess(Path folder, List<String> javaOptions, Map<String, String> variables, String... arguments)
            throws IOException {
        super(
                builder(folder, javaOptions, variables, arguments),
                Files.createTempFile(folder, "output", ".log"),
                Duration.ofSeconds(90));
    }

    JarProcess(Path folder, String... arguments) throws IOException {
        this(folder, List.of(), arguments);
    }

    private static ProcessBuilder builder(
            Path folder, List<String> javaOptions, Map<String, String> variables, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Processes.JAVA);
        command.add("-XX:TieredStopAtLevel=1");
        if (javaOptions.stream().noneMatch(option -> option.endsWith("GC"))) {
            command.add("-XX:+UseSerialGC");
        }
        // As bin/bulkhead does, once it has made the archive. It only shortens the start.
        if (CLASSES.length() > 0 && CLASSES.lastModified() > JAR.lastModified()) {
            command.addAll(List.of("-XX:SharedArchiveFile=" + CLASSES, "-Xlog:cds*=off"));
        }
        command.addAll(javaOptions);
        command.addAll(List.of("-jar", JAR.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        // A developer's own key must not make a test call a real provider.
        builder.environment().keySet().removeIf(name -> name.matches("(ANTHROPIC_|OPENAI_|AWS_|BULKHEAD_MODEL).*"));
        builder.environment().putAll(Map.of("LC_ALL", "C", "SECRET", "tulip-4410"));
        builder.environment().putAll(variables);
        return builder;
    }
}
