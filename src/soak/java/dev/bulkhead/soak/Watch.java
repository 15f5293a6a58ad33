package dev.bulkhead.soak;

import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What has to hold in each calm between two storms, while tables are still besieged. */
final class Watch {
    /** From the end of a storm. It includes a restart, and a cluster's new deal. */
    private static final Duration BOUND = Duration.ofSeconds(Long.getLong("patience", 90));

    private final Rig rig;
    private final Status status;
    private final Report report;
    private final Path folder;
    private final Canaries canaries;
    private final Retention retention;
    private final Duration firstCopy;
    private final Map<String, Footprint> early = new HashMap<>();
    private Duration slowest = Duration.ZERO;
    private int calms;
    private int besiegedCalms;

    Watch(Rig rig, Status status, List<SourceTable> tables, Path folder, Report report) {
        this.rig = rig;
        this.status = status;
        this.report = report;
        this.folder = folder;
        canaries = new Canaries(rig.source(), rig.sink(), tables);
        retention = new Retention(rig.source(), rig.sink());
        firstCopy = BOUND.plusMillis(500L * tables.size());
    }

    /** Returns whether the healthy tables flow, without which the schedule cannot go on. */
    boolean flows(String when) {
        Duration bound = calms == 0 ? firstCopy : BOUND;
        Instant start = Instant.now();
        List<String> silent = canaries.silent(bound);
        Duration took = Duration.between(start, Instant.now());
        if (!silent.isEmpty()) {
            report.finding("Healthy tables have not flowed within " + bound.toSeconds() + " s " + when + ": " + silent
                    + ". The first is " + status.about(silent.get(0)));
            rig.workers().forEach(this::dumpThreads);
            return false;
        }
        report.note(String.format(Locale.ROOT, "The canaries flow after %.1f s %s", took.toMillis() / 1e3, when));
        slowest = calms++ == 0 ? slowest : Collections.max(List.of(slowest, took));
        return true;
    }

    /** The canaries have to flow, and the source be let off its log, while so many tables are in quarantine. */
    boolean holdsBeside(int quarantined) {
        long mark = retention.mark();
        long retained = retention.measure();
        if (quarantined > 0 && !flows("with " + quarantined + " in quarantine")) {
            return false;
        }
        besiegedCalms += quarantined > 0 ? 1 : 0;
        if (!Wait.until(calms == 1 ? firstCopy : BOUND, () -> {
            Wait.pause(Duration.ofMillis(500));
            return retention.isReleased(mark);
        })) {
            report.finding("The job still holds on to the source's log from before this calm");
            rig.workers().forEach(this::dumpThreads);
        } else if (retained > Retention.LIMIT) {
            report.finding("The source has kept " + retained / 1_000_000 + " MB of log for the job");
        }
        return true;
    }

    void measureEarly() throws IOException {
        for (Worker worker : rig.workers()) {
            early.put(worker.name(), Footprint.of(worker.pid(), folder.resolve(worker.name() + "-early.heap")));
        }
    }

    void measureLate() throws IOException {
        for (Worker worker : rig.workers()) {
            Footprint before = early.get(worker.name());
            Footprint now = Footprint.of(worker.pid(), folder.resolve(worker.name() + "-late.heap"));
            if (now.pid() != before.pid()) {
                report.finding(worker.name() + " has not lived through the storms that kill nothing");
            } else if (now.hasOutgrown(before)) {
                report.finding(worker.name() + " has grown: " + now.since(before));
                dumpThreads(worker);
            } else {
                report.note(worker.name() + ": " + now.since(before));
            }
        }
    }

    void dumpThreads(Worker worker) {
        String threads = Programs.run(Programs.ofJdk("jcmd"), String.valueOf(worker.pid()), "Thread.print")
                .output();
        Unchecked.get(() -> Files.writeString(folder.resolve(worker.name() + ".threads"), threads));
    }

    String figures() {
        return String.format(
                Locale.ROOT,
                "canaries flowed within %.1f s, in %d calms beside quarantined tables; the source kept at most %.1f MB of log",
                slowest.toMillis() / 1e3,
                besiegedCalms,
                retention.most() / 1e6);
    }
}
