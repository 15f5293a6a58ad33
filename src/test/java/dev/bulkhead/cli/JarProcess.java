package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The packaged jar as a process of its own, in an ASCII locale. */
final class JarProcess implements AutoCloseable {

    private static final File JAR = new File("target/bulkhead.jar").getAbsoluteFile();
    private static final File CLASSES = new File("target/bulkhead.jsa").getAbsoluteFile();

    private final Process process;
    private final Path output;

    JarProcess(Path folder, List<String> javaOptions, String... arguments) throws IOException {
        this(folder, javaOptions, Map.of(), arguments);
    }

    JarProcess(Path folder, List<String> javaOptions, Map<String, String> variables, String... arguments)
            throws IOException {
        output = Files.createTempFile(folder, "output", ".log");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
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
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        // A developer's own key must not make a test call a real provider.
        builder.environment().keySet().removeIf(name -> name.matches("(ANTHROPIC_|OPENAI_|AWS_|BULKHEAD_MODEL).*"));
        builder.environment().putAll(Map.of("LC_ALL", "C", "SECRET", "tulip-4410"));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    JarProcess(Path folder, String... arguments) throws IOException {
        this(folder, List.of(), arguments);
    }

    /** Waits for the end, and returns the output. */
    String expect(int exit) throws IOException, InterruptedException {
        boolean ended = process.waitFor(90, TimeUnit.SECONDS);
        close();
        String text = Files.readString(output);
        assertThat(ended).as("ended in time:\n" + text).isTrue();
        assertThat(process.exitValue()).as(text).isEqualTo(exit);
        return text;
    }

    /** So far. */
    String output() throws IOException {
        return Files.readString(output);
    }

    /** Sends a signal, such as {@code STOP}. */
    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    void terminate() {
        process.destroy();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
