package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * Compares tables that keep changing, in rounds between which the job catches up. Lag can cause the very same difference
 * in two rounds only if a value has changed and changed back, so a difference counts if every round has had it.
 */
final class Chase {
    /** A value that flips at random passes each of them with a chance of at most one in four. */
    private static final int STEADY_ROUNDS = 6;

    /** For a table whose differences dwindle for ever, as changes overwrite them. */
    private static final int MOST_ROUNDS = 14;

    private static final int MOST_PAUSE_MILLIS = 250;

    /** Compares the chosen tables, both ends as they are now. */
    interface Round {
        List<TableVerdict> compare(Predicate<TablePath> chosen, Sightings sightings) throws InterruptedException;
    }

    /** So many differences have lasted, and none has gone for so many rounds. */
    private record Streak(long differences, int rounds) {}

    private final LiveJob job;
    private final CompletableFuture<Fault.Shared> stop;
    private final List<TableVerdict> settled = new ArrayList<>();
    private Map<TablePath, Streak> open = Map.of();

    Chase(LiveJob job, CompletableFuture<Fault.Shared> stop) {
        this.job = job;
        this.stop = stop;
    }

    void run(Round round) throws Fault.Shared, InterruptedException {
        try (Sightings sightings = new Sightings()) {
            Level before = catchUp();
            for (int number = 1; ; number++) {
                List<TableVerdict> doubtful = new ArrayList<>();
                for (TableVerdict verdict : round.compare(choice(number, before), sightings)) {
                    (verdict.result() == TableVerdict.Result.EQUAL ? settled : doubtful).add(verdict);
                }
                if (doubtful.isEmpty()) {
                    return;
                }
                // So that the rounds do not fall in step with a writer.
                Thread.sleep(ThreadLocalRandom.current().nextInt(MOST_PAUSE_MILLIS));
                Level after = catchUp();
                open = weigh(doubtful, number, before, after);
                if (open.isEmpty()) {
                    return;
                }
                before = after;
                sightings.nextRound();
            }
        }
    }

    private Predicate<TablePath> choice(int round, Level level) {
        if (round > 1) {
            return open::containsKey;
        }
        return table -> {
            Optional<String> obstacle = level.obstacle(table);
            obstacle.ifPresent(reason -> settled.add(TableVerdict.behind(List.of(table), reason)));
            return obstacle.isEmpty();
        };
    }

    /** Returns the tables that need another round. */
    private Map<TablePath, Streak> weigh(List<TableVerdict> doubtful, int round, Level before, Level after) {
        Map<TablePath, Streak> again = new HashMap<>();
        for (TableVerdict verdict : doubtful) {
            List<TablePath> tables = verdict.tables();
            Optional<String> obstacle = tables.stream()
                    .flatMap(table -> after.obstacle(table).stream())
                    .findFirst();
            long differences = verdict.found().total();
            Streak last = open.get(tables.get(0));
            Streak streak =
                    new Streak(differences, last != null && last.differences() == differences ? last.rounds() + 1 : 0);
            boolean quiet = round > 1 && tables.stream().allMatch(table -> after.isQuietSince(before, table));
            if (obstacle.isPresent()) {
                settled.add(TableVerdict.behind(tables, obstacle.get()));
            } else if (verdict.failure().isPresent()
                    || quiet
                    || streak.rounds() == STEADY_ROUNDS
                    || round == MOST_ROUNDS) {
                settled.add(verdict);
            } else {
                tables.forEach(table -> again.put(table, streak));
            }
        }
        return again;
    }

    /** On a thread of its own, since a request that waits cannot be interrupted. */
    private Level catchUp() throws Fault.Shared, InterruptedException {
        CompletableFuture<Level> level = new CompletableFuture<>();
        var unused = stop.thenAccept(level::completeExceptionally);
        Daemon.thread("bulkhead-verify", () -> {
                    try {
                        level.complete(Level.reach(job));
                    } catch (IOException | RuntimeException failure) {
                        level.completeExceptionally(failure);
                    }
                })
                .start();
        try {
            return level.get();
        } catch (ExecutionException failure) {
            Throwable cause = Optional.ofNullable(failure.getCause()).orElse(failure);
            throw cause instanceof Fault.Shared stopped
                    ? stopped
                    : Fault.Shared.lasting(
                            "Without the running job, lag cannot be told from differences. " + cause.getMessage());
        }
    }

    /** Of the tables about which there is no more doubt. */
    List<TableVerdict> verdicts() {
        return settled.stream()
                .sorted(Comparator.comparing(verdict -> verdict.tables().get(0)))
                .toList();
    }
}
