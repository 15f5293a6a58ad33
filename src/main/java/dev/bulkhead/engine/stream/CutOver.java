package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.table.ChangeQueue;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Position;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Waits for a streaming job to catch up with its source, and readies the targets for use. */
public final class CutOver implements Draining.Steps {
    /** A table whose target is ready for use, and whether the job has created that. */
    public record Readied(TablePath path, boolean created) {}

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration GLANCE = Duration.ofMillis(10);

    private final Setup setup;
    private final Roster roster;
    private final Dealer dealer;
    private final Discovery discovery;
    private final long deadline;

    CutOver(Setup setup, Roster roster, Dealer dealer, Discovery discovery, Duration timeout) {
        this.setup = setup;
        this.roster = roster;
        this.dealer = dealer;
        this.discovery = discovery;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** Whether the streaming tables have got, in time, all that the source has committed by now. */
    public boolean catchUp() throws Fault.Shared, InterruptedException {
        Position target = Side.source(setup.place().job()).call(setup.log()::now);
        return await(() -> dealer.last().position().includes(target)) && awaitWritten();
    }

    /** For a batch job: whether each table has got all that the log has now, or has failed. It does not wait for silence. */
    public boolean reachEnd() throws Fault.Shared, InterruptedException {
        while (awaitSettled()) {
            Map<TableStream, Optional<ChangeQueue>> before = standings();
            Position target = Side.source(setup.place().job()).call(setup.log()::now);
            while (!dealer.last().position().includes(target)) {
                long again = System.nanoTime() + BETWEEN_LOOKS.toNanos();
                if (!await(() -> dealer.last().position().includes(target) || System.nanoTime() > again)) {
                    return false;
                }
                // The reader may be waiting for a table that it has come upon.
                discovery.lookAgain();
            }
            if (awaitWritten() && isSettled() && before.equals(standings())) {
                return true;
            }
        }
        return false;
    }

    /** It differs if a table has come, failed, healed or been copied afresh, and so may have been passed over. */
    private Map<TableStream, Optional<ChangeQueue>> standings() {
        Map<TableStream, Optional<ChangeQueue>> standings = new HashMap<>();
        roster.present()
                .forEach(table -> standings.put(
                        table, table.state() == TableState.STREAMING ? Optional.of(table.queue()) : Optional.empty()));
        return standings;
    }

    private boolean awaitWritten() throws Fault.Shared, InterruptedException {
        Map<TableStream, BooleanSupplier> tickets = new HashMap<>();
        roster.present().forEach(table -> tickets.put(table, table.queue().ticket()));
        setup.place().scheduler().expedite();
        boolean written = await(() -> {
            tickets.entrySet()
                    .removeIf(ticket ->
                            ticket.getValue().getAsBoolean() || ticket.getKey().state() != TableState.STREAMING);
            return tickets.isEmpty();
        });
        if (!written || !await(setup.sink().instants().hurry())) {
            return false;
        }
        setup.quarantineStuck(roster);
        return true;
    }

    @Override
    public void probe() {
        roster.present().forEach(table -> table.obey(Control.Order.RETRY));
    }

    public void lookAgain() throws Fault.Shared {
        discovery.lookAgain();
    }

    @Override
    public Draining.Sight settle() throws Fault.Shared, InterruptedException {
        lookAgain();
        return new Draining.Sight(awaitSettled() && catchUp(), dealer.last().serial());
    }

    @Override
    public void pause(Duration span) throws InterruptedException {
        long end = System.nanoTime() + span.toNanos();
        await(() -> System.nanoTime() - end > 0);
    }

    /** A comparison with the catalog that came to nothing is asked for again by the next look. */
    private boolean awaitSettled() throws Fault.Shared, InterruptedException {
        while (!isSettled()) {
            long again = System.nanoTime() + BETWEEN_LOOKS.toNanos();
            if (!await(() -> isSettled() || System.nanoTime() > again)) {
                return false;
            }
            discovery.lookAgain();
        }
        return true;
    }

    @Override
    public Draining.Sight rest() throws Fault.Shared, InterruptedException {
        boolean still = catchUp()
                && isSettled()
                && roster.present().stream()
                        .noneMatch(table -> table.state() == TableState.STREAMING
                                && !table.queue().isEmpty());
        return new Draining.Sight(still, dealer.last().serial());
    }

    /** Whether no table waits for its copy, a schema change or the result of a probe. */
    private boolean isSettled() {
        return !discovery.isLeaving()
                && roster.present().stream()
                        .allMatch(table -> (table.state() == TableState.STREAMING
                                        && !table.shaper().owes()
                                        && !table.settling().isOpen())
                                || table.state() == TableState.PAUSED
                                || table.isDown());
    }

    @Override
    public void readyTargets() throws Fault.Shared {
        var unused = readyOwnTargets();
    }

    public List<Readied> readyOwnTargets() throws Fault.Shared {
        List<TableStream> tables = roster.present().stream()
                .filter(table -> table.state() == TableState.STREAMING)
                .toList();
        List<LoggedTable> described = Side.source(setup.place().job())
                .call(() -> setup.log()
                        .describe(tables.stream()
                                .map(table -> table.entry().selection())
                                .toList()));
        setup.inspect(tables);
        for (int at = 0; at < tables.size(); at++) {
            readyTarget(tables.get(at), described.get(at));
        }
        return tables.stream()
                .filter(table -> table.state() == TableState.STREAMING)
                .map(table -> new Readied(table.path(), isCreated(table)))
                .toList();
    }

    /** Has the sink add the foreign keys of other workers' tables too, when it finishes. */
    public void includeTargets(List<Readied> others) throws Fault.Shared, Control.Unable {
        Map<TablePath, Boolean> created = others.stream().collect(Collectors.toMap(Readied::path, Readied::created));
        List<Draft.Entry> entries = discovery.tables().stream()
                .filter(entry -> created.containsKey(entry.path()))
                .toList();
        if (entries.size() < created.size()) {
            throw new Control.Unable(
                    "Tables have left the source during the cut-over. The job goes on; drain it again.");
        }
        if (entries.isEmpty()) {
            return;
        }
        List<LoggedTable> described = Side.source(setup.place().job())
                .call(() -> setup.log()
                        .describe(entries.stream().map(Draft.Entry::selection).toList()));
        Side.sink(setup.place().job()).run(() -> {
            setup.sink().inspect(entries.stream().map(Draft.Entry::destination).toList());
            for (int at = 0; at < entries.size(); at++) {
                Draft.Entry entry = entries.get(at);
                setup.sink()
                        .cutOver(
                                described.get(at).schema(),
                                entry.destination(),
                                created.getOrDefault(entry.path(), false));
            }
        });
    }

    private static boolean isCreated(TableStream table) {
        return table.following().filter(bookmark -> bookmark.origin().created()).isPresent();
    }

    private void readyTarget(TableStream table, LoggedTable source) throws Fault.Shared {

        Phase phase = Phase.SOURCE_INIT;
        try {
            TableSchema schema = source.schema();
            phase = Phase.SAVE_MODE;
            setup.sink().cutOver(schema, table.entry().destination(), isCreated(table));
        } catch (Exception error) {
            Judge judge = setup.place().judge();
            if (judge.judge(table.path(), phase, error, new Tries()) instanceof Fault.Shared shared) {
                throw shared;
            }
            table.fail(table.queue(), judge.blame(table.path(), phase, error).withPartial(true));
        }
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }

    @Override
    public boolean isOver() {
        return setup.place().isHalted() || System.nanoTime() - deadline > 0;
    }

    private boolean await(BooleanSupplier state) throws InterruptedException {
        while (!state.getAsBoolean()) {
            if (isOver()) {
                return false;
            }
            Thread.sleep(GLANCE.toMillis());
        }
        return true;
    }
}
