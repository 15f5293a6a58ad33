package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.backlog.Backlogs;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.schema.Shapers;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What the tables of a streaming job share during one try.
 *
 * @param copies takes the copies that tables ask for
 * @param interruptions run by the next sweep, since they wait for a server and so must not hold a table's lock
 */
public record Setup(
        Workplace place,
        StreamSpec spec,
        ChangeLog log,
        Sink sink,
        Journal journal,
        Shapers shapers,
        Backlogs backlogs,
        Room room,
        Admissions admissions,
        Convoys convoys,
        Probes probes,
        Consumer<Copy> copies,
        Queue<Runnable> interruptions,
        Observer observer,
        Clock clock) {
    private static final Duration MOST_EARLY = Duration.ofMillis(50);

    ChangeQueue queue(Backlog backlog, long sinceMillis) {
        return new ChangeQueue(backlog, sinceMillis, room::grow);
    }

    /**
     * When to write a change that came at this {@link System#nanoTime}. None waits beyond the next barrier, and the time is
     * rounded down so that many tables' changes are due together.
     */
    long dueNanos(long arrivalNanos) {
        long wait = Math.min(
                spec.flushInterval().toNanos(), place.job().checkpointInterval().toNanos());
        long latest = arrivalNanos + wait;
        return latest - Math.floorMod(latest, Math.max(1, Math.min(wait, MOST_EARLY.toNanos())));
    }

    /** Has the sink look the tables' targets up in a few queries, where one by one would take some for each. */
    public void inspect(List<TableStream> tables) throws Fault.Shared {
        if (!tables.isEmpty()) {
            List<Runnable> primers =
                    tables.stream().map(table -> table.fitter().primer()).toList();
            Side.sink(place.job())
                    .run(() -> sink.inspect(tables.stream()
                            .map(table -> table.entry().destination())
                            .toList()));
            primers.forEach(Runnable::run);
        }
    }

    /** Fails the tables whose commit a staging sink cannot make. Their probes have it tried again. */
    public void quarantineStuck(Roster roster) throws Fault.Shared {
        Side.sink(place.job()).call(sink.instants()::stuck).forEach((path, stuck) -> {
            if (stuck.lost()) {
                makeUpFor(roster.find(path), stuck.error());
                return;
            }
            roster.find(path)
                    .filter(table -> table.state() != TableState.QUARANTINED && table.state() != TableState.PAUSED)
                    .ifPresent(table -> table.fail(
                            table.queue(),
                            place.judge()
                                    .blame(path, Phase.CHECKPOINT, stuck.error())
                                    .withPartial(true)));
        });
    }

    /** The reader is past the rows that are lost. Only another try goes back, since the position has stayed before them. */
    private void makeUpFor(Optional<TableStream> found, Exception loss) throws Fault.Shared {
        if (place.isHalted()) {
            return;
        }
        TableStream table = found.filter(this::isReplaceable)
                .orElseThrow(() -> Fault.Shared.passing(place.job()
                        .secrets()
                        .redact("The job has to go back to its position, because " + loss.getMessage() + ".")));
        sink.instants().forsake(table.path());
        table.outdate(table.queue(), String.valueOf(loss.getMessage()));
    }

    /** Whether a fresh copy is sure to take the place of all that the table's target has, or was to get. */
    public boolean isReplaceable(TableStream table) {
        return log.inbox().isEmpty() && !table.entry().destination().merged();
    }

    /** The tables that the source has now. One that has just gone has not failed: the next look at the source lets it go. */
    public Set<TablePath> atSource() throws Fault.Shared {
        return Side.source(place.job()).call(log::list).stream()
                .map(Source.Listed::path)
                .collect(Collectors.toSet());
    }
}
