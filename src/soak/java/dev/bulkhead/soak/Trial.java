package dev.bulkhead.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One combination, from empty servers to the verdict. */
final class Trial {
    private static final int TABLES_SHOWN = 10;

    private final Settings settings;
    private final List<SourceTable> tables;
    private final Path folder;
    private final Report report;

    Trial(Settings settings) throws IOException {
        this.settings = settings;
        tables = SourceTable.plan(settings.tables());
        folder = Files.createTempDirectory("bulkhead-soak-").toRealPath();
        report = new Report(folder.resolve("soak.log"));
    }

    Report run() throws IOException {
        report.note(settings + ", in " + folder);
        Schedule schedule = Schedule.of(settings, tables);
        schedule.lines().forEach(report::note);
        try (Rig rig = new Rig(settings, tables, folder, report)) {
            try (Workload workload = new Workload(rig.source(), settings, tables)) {
                soak(rig, workload, schedule);
            } catch (RuntimeException | IOException broken) {
                broken.printStackTrace();
                report.finding("The soak could not go on: " + broken);
            }
            if (isKept()) {
                rig.keep();
                report.note("Logs, state folders and both ends' files are kept in " + folder);
            }
        } finally {
            if (!isKept()) {
                Programs.run("rm", "-rf", folder.toString());
            }
        }
        return report;
    }

    private boolean isKept() {
        return settings.keep() || !report.findings().isEmpty();
    }

    private void soak(Rig rig, Workload workload, Schedule schedule) throws IOException {
        Status status = new Status(rig.workers());
        Watch watch = new Watch(rig, status, tables, folder, report);
        FreshCopies copies = new FreshCopies(rig, tables);
        workload.start();
        rig.workers().forEach(Worker::start);
        Wait.require(Duration.ofMinutes(3), "The job did not begin to copy", () -> {
            if (!report.findings().isEmpty()) {
                throw new IllegalStateException("The job does not start");
            }
            Collection<String> states = status.states().values();
            return states.contains("COPYING") || states.contains("STREAMING");
        });
        new Campaign(rig, tables, status, watch, copies, report).run(schedule, settings.faults());
        workload.finish();
        compare(rig, status, watch);
        report.note("Written: " + workload.figures());
        report.note("Faults: " + report.bitten().size() + " "
                + report.bitten().stream()
                        .collect(Collectors.groupingBy(Fault::kind, TreeMap::new, Collectors.counting())));
        report.note("Watched: " + watch.figures());
        report.note("Fresh copies: " + copies.judge(workload.upheaved(), report));
    }

    /** The comparison that counts follows the job's end, so that nothing can arrive twice after it. */
    private void compare(Rig rig, Status status, Watch watch) {
        Comparison comparison = new Comparison(rig.source(), rig.sink());
        Set<String> behind = comparison.await();
        behind.stream()
                .limit(TABLES_SHOWN)
                .forEach(table -> report.finding(table + " has not caught up, and is " + status.about(table)));
        if (!behind.isEmpty()) {
            rig.workers().forEach(watch::dumpThreads);
        } else if (!Wait.until(
                Duration.ofMinutes(1),
                () -> Set.copyOf(status.states().values()).equals(Set.of("STREAMING")))) {
            report.finding("Not every table is STREAMING again");
        }
        rig.workers().stream().map(Worker::stop).toList().forEach(CompletableFuture::join);
        int unequal = 0;
        for (String table : comparison.tables()) {
            List<String> differences = comparison.differences(table);
            if (!differences.isEmpty() && ++unequal <= TABLES_SHOWN) {
                List<Fault> own = report.bitten().stream()
                        .filter(fault -> fault.subject().equals(table))
                        .toList();
                report.finding(table + " differs. Its faults: " + own + "\n          "
                        + String.join("\n          ", differences));
            }
        }
        List<String> strays = rig.sink().strays(comparison.tables());
        if (!strays.isEmpty()) {
            report.finding("The sink has tables that the source has not: " + strays);
        }
        report.note("Compared: " + comparison.figures() + ", of which " + unequal + " tables differ");
    }
}
