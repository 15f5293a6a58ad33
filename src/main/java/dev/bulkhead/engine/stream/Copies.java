package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.stream.feed.Heirs;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.table.Lending;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.ChangeLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers the copies that tables have asked for, waits until each can meet the log, and starts them in shared snapshots. */
final class Copies {
    private static final Duration WORTH_TELLING = Duration.ofSeconds(5);

    private record Waiting(ChangeLog.Gate gate, BooleanSupplier known, List<Copy> copies, Instant since) {}

    private final Setup setup;
    private final Recopies notes;
    private final Lending lending;
    private final Heirs heirs;
    private final Queue<Copy> asked;
    private final Queue<TableStream> ended = new ConcurrentLinkedQueue<>();
    private final int mostRounds;
    private final List<Waiting> waiting = new ArrayList<>();
    private final List<Copy> ready = new ArrayList<>();
    private final Set<Round> rounds = ConcurrentHashMap.newKeySet();

    Copies(Setup setup, Recopies notes, Lending lending, Heirs heirs, Queue<Copy> asked, int mostRounds) {
        this.heirs = heirs;
        this.setup = setup;
        this.notes = notes;
        this.lending = lending;
        this.asked = asked;
        this.mostRounds = mostRounds;
    }

    /** Called a few times a second. */
    synchronized void advance() throws Fault.Shared {
        setup.inspect(drain(ended).stream()
                .filter(table -> table.state() == TableState.STREAMING)
                .distinct()
                .toList());
        Side source = Side.source(setup.place().job());
        List<Copy> newcomers = drain(asked);
        if (!newcomers.isEmpty()) {
            Set<TablePath> paths =
                    newcomers.stream().map(copy -> copy.table().path()).collect(Collectors.toSet());
            waiting.add(new Waiting(
                    source.call(() -> setup.log().gate(paths)),
                    heirs.whenKnown(newcomers),
                    newcomers,
                    setup.clock().instant()));
        }
        for (Waiting group : waiting) {
            if (!group.known().getAsBoolean()) {
                // The answer may wait for a table that has left to give its copy up.
                group.copies().removeIf(copy -> copy.isAbandoned() && ready.add(copy));
                continue;
            }
            Map<TablePath, String> obstacles = source.call(group.gate()::waiting);
            Duration waited = Duration.between(group.since(), setup.clock().instant());
            group.copies()
                    .removeIf(copy -> !mustWait(copy, obstacles.get(copy.table().path()), waited));
        }
        waiting.removeIf(group -> group.copies().isEmpty());
        if (!ready.isEmpty() && rounds.size() < mostRounds && !setup.place().isHalted()) {
            heirs.install(ready);
            Round round = new Round(setup, notes, lending, List.copyOf(ready), ended::add, rounds::remove);
            ready.clear();
            rounds.add(round);
            round.start();
        }
    }

    private static <T> List<T> drain(Queue<T> queue) {
        List<T> drained = new ArrayList<>();
        for (T next = queue.poll(); next != null; next = queue.poll()) {
            drained.add(next);
        }
        return drained;
    }

    private boolean mustWait(Copy copy, @Nullable String obstacle, Duration waited) {
        TablePath path = copy.table().path();
        Duration limit = setup.place().job().lockTimeout();
        if (obstacle == null || copy.isAbandoned()) {
            ready.add(copy);
            return false;
        }
        if (waited.compareTo(limit) > 0) {
            Refusal reason = Refusal.ofTable(
                    "its copy has waited " + Judge.spell(limit) + " for " + obstacle + " to end",
                    "Commit or end that transaction at the source");
            copy.fail(setup.place().judge().blame(path, Phase.SOURCE_INIT, reason));
            copy.table().copyEnded();
            return false;
        }
        if (waited.compareTo(WORTH_TELLING) > 0) {
            setup.place().listener().warn(path, "Its copy waits for " + obstacle + " to end at the source.");
        }
        return true;
    }

    void close() {
        rounds.forEach(Round::close);
    }
}
