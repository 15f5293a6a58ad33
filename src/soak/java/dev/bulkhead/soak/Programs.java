package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.testing.Unchecked;
import java.nio.file.Path;

/** Runs the system's programs. */
final class Programs {
    record Outcome(boolean succeeded, String output) {}

    private Programs() {}

    static Outcome run(String... command) {
        return Unchecked.get(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.waitFor() == 0, output);
        });
    }

    /** As much of the folder as can be read. */
    static void copy(Path from, Path to) {
        run("cp", "-R", from + "/.", to.toString());
    }

    static String ofJdk(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
