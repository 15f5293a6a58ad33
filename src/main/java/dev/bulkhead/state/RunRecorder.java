package dev.bulkhead.state;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps one process's entry in the job's {@link History}. What a failed call left out, the next one writes. */
public final class RunRecorder {
    private final StateStore store;
    private final int keptRuns;
    private final Instant started;
    private final Map<TablePath, String> keys = new HashMap<>();
    private Map<TablePath, TableStatus> recorded = Map.of();
    private boolean inDoubt;
    private @Nullable PastRun last;

    public RunRecorder(StateStore store, int keptRuns, Instant started) {
        this.store = store;
        this.keptRuns = keptRuns;
        this.started = started;
    }

    /** Enters the run, unless that is done, and forgets the oldest ones that are now too many. */
    public synchronized PastRun begin(JobReport report) throws IOException {
        if (last != null) {
            return last;
        }
        List<PastRun> earlier = new History(store).recorded();
        AtomicLong number = new AtomicLong(
                earlier.isEmpty() ? 1 : earlier.get(earlier.size() - 1).number() + 1);
        store.write(changes -> {
            // On a server, a process with another state folder may be starting too.
            while (!changes.add(
                    History.keyOf(number.get()),
                    Json.ascii(PastRun.of(number.get(), started, 0, report)::writeFields))) {
                number.incrementAndGet();
            }
            for (PastRun old : earlier.subList(0, Math.max(0, earlier.size() + 1 - keptRuns))) {
                changes.remove(History.keyOf(old.number()));
                changes.removeAll(History.tablesOf(old.number()));
            }
        });
        last = PastRun.of(number.get(), started, 0, report);
        return last;
    }

    /** Enters the run as {@link #begin} does, and records its kind. */
    public synchronized void open(JobReport report) throws IOException {
        if (begin(report).kind() != report.kind()) {
            record(report);
        }
    }

    /** Writes what has changed since the last call, if anything has but the time. */
    public synchronized void record(JobReport report) throws IOException {
        PastRun before = begin(report);
        Map<TablePath, TableStatus> now = new HashMap<>();
        report.tables().forEach(table -> now.put(table.table(), table));
        if (!inDoubt
                && now.equals(recorded)
                && report.status() == before.status()
                && report.kind() == before.kind()
                && Objects.equals(report.error(), before.error())) {
            return;
        }
        PastRun run = PastRun.of(before.number(), started, before.checkpoints() + 1, report);
        // A write that failed may have committed all the same, so nothing is known to be unchanged after it.
        boolean all = inDoubt;
        inDoubt = true;
        store.write(changes -> {
            changes.put(History.keyOf(run.number()), Json.ascii(run::writeFields));
            for (TableStatus table : report.tables()) {
                if (all || !table.equals(recorded.get(table.table()))) {
                    String key = keys.computeIfAbsent(
                            table.table(), first -> History.tablesOf(run.number()) + History.ordered(keys.size()));
                    changes.put(key, Json.ascii(json -> StatusJson.writeTable(table, json)));
                }
            }
            for (Map.Entry<TablePath, String> key : keys.entrySet()) {
                if (!now.containsKey(key.getKey())) {
                    changes.remove(key.getValue());
                }
            }
        });
        inDoubt = false;
        recorded = now;
        last = run;
    }
}
