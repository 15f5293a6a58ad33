package dev.bulkhead.soak;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes the job through the schedule: a storm, a calm under the watch, and again. */
final class Campaign {
    private static final Duration TO_QUARANTINE = Duration.ofSeconds(40);
    private static final int SECOND_CHANCES = 2;

    private final Rig rig;
    private final List<SourceTable> tables;
    private final Status status;
    private final Watch watch;
    private final FreshCopies copies;
    private final Report report;
    private final List<Fault> missed = new CopyOnWriteArrayList<>();
    private List<Siege> standing = List.of();
    private int numbers;
    private int storms;

    Campaign(Rig rig, List<SourceTable> tables, Status status, Watch watch, FreshCopies copies, Report report) {
        this.rig = rig;
        this.tables = tables;
        this.status = status;
        this.watch = watch;
        this.copies = copies;
        this.report = report;
    }

    /** Returns with all faults lifted, and early if the healthy tables have stopped flowing. */
    void run(Schedule schedule, int faults) throws IOException {
        numbers = faults;
        try {
            if (!weather(schedule.rough())) {
                return;
            }
            watch.measureEarly();
            if (!weather(schedule.gentle())) {
                return;
            }
        } finally {
            standing.forEach(Siege::lift);
        }
        report.note("All faults are lifted");
        Set<Kind> untried = schedule.kinds();
        report.bitten().forEach(fault -> untried.remove(fault.kind()));
        if (!untried.isEmpty()) {
            report.finding("No fault of these kinds has bitten, so the run shows nothing about them: " + untried);
        }
        if (watch.flows("at the end")) {
            watch.measureLate();
        }
    }

    /** Faults that have met nothing are tried again, under new numbers. */
    private boolean weather(List<List<Fault>> planned) throws IOException {
        for (List<Fault> storm : planned) {
            if (!pass(storm)) {
                return false;
            }
        }
        for (int chance = 0; chance < SECOND_CHANCES && !missed.isEmpty(); chance++) {
            List<Fault> again =
                    missed.stream().map(fault -> fault.renumbered(++numbers)).toList();
            missed.clear();
            if (!pass(again)) {
                return false;
            }
        }
        missed.clear();
        return true;
    }

    private boolean pass(List<Fault> storm) throws IOException {
        report.note("Storm " + ++storms);
        // A table bears one fault at a time, so that its quarantine proves that fault.
        Set<String> taken = ConcurrentHashMap.newKeySet();
        standing.forEach(siege -> taken.add(siege.table()));
        List<Siege> laid = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Fault>> underWay = storm.stream()
                .map(fault -> Wait.beside(() -> inflict(fault, taken, laid)))
                .toList();
        try {
            CompletableFuture.allOf(underWay.toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            standing.forEach(Siege::lift);
            standing = laid;
        }
        if (!watch.flows("since the storm")) {
            return false;
        }
        copies.noteArrivals();
        return watch.holdsBeside(confirmSieges());
    }

    private Fault inflict(Fault fault, Set<String> taken, List<Siege> laid) throws IOException {
        Wait.pause(fault.start());
        copies.expect(fault);
        if (!fault.kind().besieges()) {
            count(fault, new Storms(rig).inflict(fault));
        } else if (taken.add(fault.subject())) {
            laid.add(
                    fault.kind().besiegesSource()
                            ? new SourceSiege(fault, rig.source(), tables)
                            : new SinkSiege(fault, rig));
        } else {
            count(fault, false);
        }
        return fault;
    }

    /** Lifts those that put no table into quarantine, and returns how many are left. */
    private int confirmSieges() throws IOException {
        List<Siege> open = new ArrayList<>(standing);
        Wait.until(TO_QUARANTINE, () -> {
            Map<String, String> states = status.states();
            open.removeIf(siege -> "QUARANTINED".equals(states.get(siege.table())));
            open.forEach(Siege::stir);
            Wait.pause(Duration.ofMillis(open.isEmpty() ? 0 : 800));
            return open.isEmpty();
        });
        for (Siege siege : standing) {
            count(siege.fault(), !open.contains(siege) && siege.press());
        }
        open.forEach(Siege::lift);
        standing = standing.stream().filter(siege -> !open.contains(siege)).toList();
        return standing.size();
    }

    private void count(Fault fault, boolean bit) {
        report.outcome(fault, bit);
        if (!bit) {
            missed.add(fault);
        }
    }
}
