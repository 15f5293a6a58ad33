package dev.bulkhead.bench.rig;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A job file with Bulkhead's defaults, except that it goes on when a table fails. */
public record Job(Path folder, List<String> launcher) {

    public static Job batch(Address source, Address sink) throws IOException {
        return write("batch", end(source), end(sink));
    }

    public static Job streaming(TestDatabase source, TestDatabase sink) throws IOException {
        return write("streaming", end(Address.of(source)), end(Address.of(sink)));
    }

    public static Job fromFiles(Path files, Address sink) throws IOException {
        return write("batch", "{type: file, path: '" + files + "'}", end(sink));
    }

    public static Job fromAgents(int port, String token, Address sink) throws IOException {
        return write("streaming", "{type: edge, port: " + port + ", token: " + token + "}", end(sink));
    }

    public static Job toFiles(Address source, Path files, String format) throws IOException {
        return write("batch", end(source), "{type: file, path: '" + files + "', format: " + format + "}");
    }

    public static Job toKafka(Address source, String brokers, boolean schemas, Map<String, String> properties)
            throws IOException {
        String listed = properties.entrySet().stream()
                .map(property -> property.getKey() + ": '" + property.getValue() + "'")
                .collect(joining(", "));
        return write(
                "batch",
                end(source),
                "{type: kafka, brokers: '" + brokers + "', embed_schemas: " + schemas + ", properties: {" + listed
                        + "}}");
    }

    /** Commits at every checkpoint, each time after the delay. */
    public static Job streamingToCsv(Address source, Path files, Duration delay) throws IOException {
        return write(
                "streaming",
                end(source),
                "{type: file, path: '" + files + "', header: false, roll.interval: 0s, commit.delay: "
                        + delay.toMillis() + "ms}");
    }

    /** With a further option for its JVM. */
    public Job with(String option) {
        String options = System.getenv().getOrDefault("JAVA_OPTS", "") + " " + option;
        return new Job(folder, List.of("env", "JAVA_OPTS=" + options, Project.launcher()));
    }

    public List<String> command() {
        return command("run");
    }

    /** The command that runs it with one {@code KEY=VALUE} more. */
    public List<String> setting(String setting) {
        return Stream.concat(command().stream(), Stream.of("--set", setting)).toList();
    }

    public List<String> command(String verb) {
        return Stream.concat(
                        launcher.stream(),
                        Stream.of(verb, folder.resolve("bench.yaml").toString()))
                .toList();
    }

    public Path endpoint() {
        return folder.resolve("state/endpoint.json");
    }

    /** With further lines in its file. */
    public static Job write(String mode, TestDatabase source, TestDatabase sink, String more) throws IOException {
        Job job = write(mode, end(Address.of(source)), end(Address.of(sink)));
        Files.writeString(job.folder().resolve("bench.yaml"), more, StandardOpenOption.APPEND);
        return job;
    }

    private static String end(Address database) {
        return "{url: '" + database.uri() + "'}";
    }

    private static Job write(String mode, String source, String sink) throws IOException {
        Path folder = Project.scratch();
        Files.writeString(folder.resolve("bench.yaml"), """
                mode: %s
                source: %s
                sink: %s
                state:
                  dir: '%s'
                multi_table:
                  failure_policy: CONTINUE_OTHER_TABLES
                """.formatted(mode, source, sink, folder.resolve("state")));
        return new Job(folder, List.of(Project.launcher()));
    }
}
