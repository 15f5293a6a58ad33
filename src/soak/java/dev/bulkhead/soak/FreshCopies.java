package dev.bulkhead.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/**
 * A fresh copy would cover up a lost change, so each needs a reason that the soak has given. The job announces them in its log. For
 * ledgers that is not taken on trust: a first row is older than the job's log, so only a copy can bring it through the proxy.
 */
final class FreshCopies {
    private static final String FIRST_ROW = "the first row of ";
    private static final Pattern SIGHTING = Pattern.compile(FIRST_ROW + "(t\\d+_ledger)");
    private static final Pattern ANNOUNCEMENT = Pattern.compile(
            "\"time\":\"([^\"]+)\".*\"table_path\":\"[^\".]*\\.(\\w+)\".*Marked for a fresh copy, because (.*)\"");
    /** A full disk may show only when the job is next able to work. */
    private static final Duration AFTERMATH = Duration.ofSeconds(60);

    private record Copy(Instant time, String table, String reason) {}

    private final Rig rig;
    private final List<SourceTable> tables;
    private final Set<String> arrived = ConcurrentHashMap.newKeySet();
    private final Set<String> readAgain = ConcurrentHashMap.newKeySet();
    private final Set<String> damaged = ConcurrentHashMap.newKeySet();
    private final Set<String> rewritten = ConcurrentHashMap.newKeySet();
    private final List<Instant> fullDisks = new CopyOnWriteArrayList<>();

    FreshCopies(Rig rig, List<SourceTable> tables) {
        this.rig = rig;
        this.tables = tables;
        rig.link("source").listen(answer -> {
            if (answer.contains(FIRST_ROW)) {
                SIGHTING.matcher(answer)
                        .results()
                        .map(match -> match.group(1))
                        .filter(arrived::contains)
                        .forEach(readAgain::add);
            }
        });
    }

    static String firstRowOf(String table) {
        return FIRST_ROW + table;
    }

    /** From now on, reading a ledger that the sink has is a fresh copy. */
    void noteArrivals() {
        SourceTable.names(tables, table -> table.shape() == Shape.LEDGER && !table.late()).stream()
                .filter(table -> !arrived.contains(table))
                .filter(table ->
                        rig.sink().read(table).filter(rows -> rows.size() > 0).isPresent())
                .forEach(arrived::add);
    }

    /** The fault is about to happen. */
    void expect(Fault fault) {
        if (fault.kind() == Kind.FILL_DISK) {
            fullDisks.add(Instant.now());
        } else if (fault.kind() == Kind.DAMAGE_BACKLOG) {
            damaged.add(fault.subject());
        } else if (fault.kind().besiegesSource()) {
            rewritten.add(fault.subject());
        }
    }

    /** Reports each that has no reason, and returns the figures. */
    String judge(Set<String> upheaved, Report report) {
        List<Copy> copies = rig.workers().stream()
                .flatMap(worker -> worker.output().stream())
                .flatMap(line -> ANNOUNCEMENT.matcher(line).results())
                .map(match -> new Copy(Instant.parse(match.group(1)), match.group(2), match.group(3)))
                .sorted(Comparator.comparing(Copy::time))
                .toList();
        Set<String> copied = new HashSet<>();
        for (Copy copy : copies) {
            boolean resumed = !copied.add(copy.table()) && copy.reason().contains("has not arrived");
            if (!resumed && !isExplained(copy, upheaved)) {
                report.finding(copy.table() + " was copied afresh at " + copy.time()
                        + " for no reason that the soak gave: " + copy.reason());
            }
        }
        readAgain.stream()
                .filter(copied::add)
                .forEach(table -> report.finding(table + " was copied again, and the job did not say so"));
        return copies.size() + " of " + copied.size() + " tables; "
                + arrived.stream().filter(table -> !copied.contains(table)).count() + " of " + arrived.size()
                + " ledgers were copied only once";
    }

    private boolean isExplained(Copy copy, Set<String> upheaved) {
        if (!copy.reason().contains("backlog") && !copy.reason().contains("staged")) {
            return upheaved.contains(copy.table()) || rewritten.contains(copy.table());
        }
        return damaged.contains(copy.table())
                || fullDisks.stream()
                        .anyMatch(
                                full -> copy.time().isAfter(full) && copy.time().isBefore(full.plus(AFTERMATH)));
    }
}
