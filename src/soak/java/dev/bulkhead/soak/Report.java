package dev.bulkhead.soak;

import dev.bulkhead.testing.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells what happens in one combination, and keeps what counts. Any thread may call it. */
final class Report {
    private final Instant start = Instant.now();
    private final Path log;
    private final List<String> findings = new CopyOnWriteArrayList<>();
    private final List<Fault> bitten = new CopyOnWriteArrayList<>();

    Report(Path log) {
        this.log = log;
    }

    synchronized void note(String text) {
        String line = String.format(Locale.ROOT, "%6.1f  %s%n", elapsed().toMillis() / 1e3, text);
        System.out.print(line);
        Unchecked.get(() ->
                Files.writeString(log, Instant.now() + line, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
    }

    void finding(String text) {
        findings.add(text);
        note("FINDING: " + text);
    }

    /** Only a fault that has met something counts. */
    void outcome(Fault fault, boolean bit) {
        if (bit) {
            bitten.add(fault);
        }
        note(fault + (bit ? " has bitten" : " has met nothing, and is not counted"));
    }

    List<Fault> bitten() {
        return bitten;
    }

    List<String> findings() {
        return findings;
    }

    Duration elapsed() {
        return Duration.between(start, Instant.now());
    }
}
