package dev.bulkhead.engine;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Daemon;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A try's plan, made on a thread of its own: the routes are set up meanwhile, and a silent server cannot delay a stop. */
final class Planning {
    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Job job;
    private final CompletableFuture<Try.Ready> result;
    private volatile CompletableFuture<?> discarded = CompletableFuture.completedFuture(true);

    Planning(Job job, Supplier<Try.Ready> plan) {
        this.job = job;
        this.result = CompletableFuture.supplyAsync(
                plan, task -> Daemon.thread("bulkhead-planner", task).start());
    }

    /** Nothing if the job is halted first. */
    Optional<Try.Ready> await(BooleanSupplier halted) throws Fault.Shared, InterruptedException {
        while (!halted.getAsBoolean()) {
            try {
                return Optional.of(result.get(GLANCE.toMillis(), TimeUnit.MILLISECONDS));
            } catch (TimeoutException notYet) {
                // Time to look at the ending again.
            } catch (ExecutionException failed) {
                if (!halted.getAsBoolean()) {
                    throw Judge.unforeseen(Objects.requireNonNullElse(failed.getCause(), failed), job.secrets());
                }
            }
        }
        discarded = result.thenAccept(Try.Ready::close);
        return Optional.empty();
    }

    /** A plan that was given up may still claim the journal, so the next one waits for it. */
    void awaitDiscard(BooleanSupplier over) throws InterruptedException {
        while (!discarded.isDone() && !over.getAsBoolean()) {
            Thread.sleep(GLANCE.toMillis() / 10);
        }
    }
}
