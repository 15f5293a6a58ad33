package dev.bulkhead.bench.rig;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where {@code bin/bench} has put things. */
public final class Project {

    private static final Path ROOT = Path.of(System.getProperty("bulkhead.root", ""));

    private Project() {}

    public static String launcher() {
        return ROOT.resolve("bin/bulkhead").toString();
    }

    /** A new folder for one run's files. It stays until the next benchmark, so that its logs can be read. */
    public static Path scratch() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(ROOT.resolve("target/bench/runs")), "run");
    }

    /** The command that runs one of the benchmark's classes, with only Bulkhead's jar for its libraries. */
    public static List<String> java(List<String> flags, Class<?> main, String... arguments) {
        String classes =
                ROOT.resolve("target/bulkhead.jar") + File.pathSeparator + ROOT.resolve("target/bench/bench.jar");
        return java(flags, classes, main, arguments);
    }

    /** The command that runs a class of the tests' libraries. */
    public static List<String> javaWithLibraries(List<String> flags, Class<?> main) {
        return java(flags, System.getProperty("java.class.path"), main);
    }

    private static List<String> java(List<String> flags, String classes, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", classes, main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }
}
