package dev.bulkhead.engine.cluster;

import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** How all of a job's tables stand, by their workers' bulletins. An earlier term's word holds until this one's has come. */
public final class Standings {
    /** A worker that is silent for longer is not keeping its tables up. */
    private static final Duration PULSE = Duration.ofSeconds(3);

    private record Entry(TableStatus status, Worker worker, String term) {}

    private final LongSupplier nanos;
    private final Map<TablePath, Entry> tables = new TreeMap<>();
    private final Map<Worker, Condition> conditions = new HashMap<>();
    private final Map<Worker, Long> heardNanos = new HashMap<>();
    /** The term in which each table that is not sound again was told to have failed. */
    private final Map<TablePath, String> failed = new HashMap<>();

    private Map<TablePath, TableStatus> told = Map.of();
    private Optional<Term> term = Optional.empty();
    private Progress progress = Condition.NONE.progress();
    private long version;
    private long gained;
    private boolean known;

    Standings(LongSupplier nanos) {
        this.nanos = nanos;
    }

    void begin(Term next) {
        synchronized (this) {
            term = Optional.of(next);
            next.deal().failed().forEach(table -> failed.putIfAbsent(table, ""));
            conditions.clear();
            told = Map.of();
        }
        next.on(Bulletin.MAIL, (worker, bulletin) -> {
            if (!worker.equals(next.self())) {
                enter(next, worker, bulletin);
            }
        });
    }

    /** Tells all how this worker's tables stand. One thread at a time calls it. */
    public void tell(Term during, List<TableStatus> own, Condition condition) {
        Map<TablePath, TableStatus> now = new HashMap<>();
        own.forEach(table -> now.put(table.table(), table));
        Bulletin bulletin;
        synchronized (this) {
            if (!term.equals(Optional.of(during))) {
                return;
            }
            bulletin = new Bulletin(
                    own.stream()
                            .filter(table -> !table.equals(told.get(table.table())))
                            .toList(),
                    told.keySet().stream()
                            .filter(path -> !now.containsKey(path))
                            .toList(),
                    condition);
            told = now;
        }
        during.say(Bulletin.MAIL, bulletin);
        // Only now, so that whatever is asked of whole standings follows all their bulletins on the board.
        enter(during, during.self(), bulletin);
    }

    private synchronized void enter(Term during, Worker worker, Bulletin bulletin) {
        if (!term.equals(Optional.of(during))) {
            return;
        }
        heardNanos.put(worker, nanos.getAsLong());
        for (TableStatus table : bulletin.changed()) {
            Entry before = tables.put(table.table(), new Entry(table.at(worker.name()), worker, during.id()));
            if (table.failure() != null) {
                failed.putIfAbsent(table.table(), during.id());
            } else if (table.state() == TableState.STREAMING || table.state() == TableState.DONE) {
                failed.remove(table.table());
            }
            gained += before == null
                    ? 0
                    : Math.max(0, table.rowsWritten() - before.status().rowsWritten());
        }
        bulletin.gone().forEach(failed::remove);
        bulletin.gone()
                .forEach(path -> tables.computeIfPresent(
                        path, (same, entry) -> entry.worker().equals(worker) ? null : entry));
        boolean first = conditions.put(worker, bulletin.condition()) == null;
        if (first && isWhole()) {
            known = true;
            tables.values().removeIf(entry -> !entry.term().equals(during.id()));
            heardNanos.keySet().retainAll(conditions.keySet());
            failed.keySet().retainAll(tables.keySet());
        }
        progress = isWhole() ? condition().progress() : progress;
        version += first || !bulletin.changed().isEmpty() || !bulletin.gone().isEmpty() ? 1 : 0;
    }

    /** Whether every worker of the latest term has told of its tables. */
    public synchronized boolean isWhole() {
        return term.filter(
                        latest -> conditions.size() == latest.deal().workers().size())
                .isPresent();
    }

    /** Whether the table had failed in an earlier term, and has not been sound since. It says so only once. */
    public synchronized boolean takeEarlierFailure(TablePath table) {
        String now = term.map(Term::id).orElse("");
        String when = failed.replace(table, now);
        return when != null && !when.equals(now);
    }

    /** Those that are not sound again. */
    synchronized List<TablePath> failed() {
        return List.copyOf(failed.keySet());
    }

    /** They were of another run than this worker's. */
    synchronized void forget() {
        term = Optional.empty();
        tables.clear();
        conditions.clear();
        failed.clear();
        progress = Condition.NONE.progress();
        known = false;
    }

    /** Of the whole job, as it was when all workers had last told of their tables. */
    public synchronized Progress progress() {
        return progress;
    }

    /** Whether they have been whole in this term or an earlier one. */
    public synchronized boolean isKnown() {
        return known;
    }

    /** The rows that all workers have committed while this one was looking. */
    public synchronized long gainedRows() {
        return gained;
    }

    /** It grows whenever a table's status changes. */
    public synchronized long version() {
        return version;
    }

    /** Of the tables that the latest term's workers have told of. */
    public synchronized Condition condition() {
        return conditions.values().stream().reduce(Condition.NONE, Condition::and);
    }

    /** The worker that has told of the table last. */
    public synchronized Optional<Worker> worker(TablePath table) {
        return Optional.ofNullable(tables.get(table)).map(Entry::worker);
    }

    /** In the order of their names, with these in the place of what was told of them. */
    public synchronized List<TableStatus> with(List<TableStatus> own) {
        Map<TablePath, TableStatus> newer = new HashMap<>();
        own.forEach(table -> newer.put(table.table(), table));
        long now = nanos.getAsLong();
        List<TableStatus> all = new ArrayList<>();
        tables.forEach((path, entry) -> all.add(Optional.ofNullable(newer.remove(path))
                .orElseGet(() ->
                        aged(entry.status(), Duration.ofNanos(now - heardNanos.getOrDefault(entry.worker(), now))))));
        if (!newer.isEmpty()) {
            all.addAll(newer.values());
            all.sort(Comparator.comparing(TableStatus::table));
        }
        return all;
    }

    private static TableStatus aged(TableStatus table, Duration silence) {
        return silence.compareTo(PULSE) < 0 ? table : table.later(silence);
    }
}
