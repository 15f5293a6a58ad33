package dev.bulkhead.routing.hook;

import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Routes;
import dev.bulkhead.engine.work.Task;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.table.Escort;
import dev.bulkhead.routing.table.TableUnit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Takes each unit through the user's steps for its table, and then on. The steps run on threads of their own, so that a slow one
 * holds no worker. They see one unit of a table at a time.
 */
public final class SteppedRoutes implements Routes, AutoCloseable {

    private static final int MOST_AT_ONCE = 64;
    private static final long GLANCE_MILLIS = 100;

    private final Routes next;
    private final List<Hook.Entrance> steps;
    private final Supplier<Workplace> workplace;
    private final Listeners listeners;

    /** For each table that has started, the verdict on its latest unit. */
    private final Map<TablePath, CompletableFuture<Optional<TableFailure>>> latest = new ConcurrentHashMap<>();

    private final ExecutorService runners = Executors.newCachedThreadPool(Daemon.factory("bulkhead-step"));

    /** Each waits for one runner, and gives up on it if need be. */
    private final ThreadPoolExecutor minders = new ThreadPoolExecutor(
            MOST_AT_ONCE,
            MOST_AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemon.factory("bulkhead-step"));

    public SteppedRoutes(Routes next, List<Hook.Entrance> steps, Supplier<Workplace> workplace, Listeners listeners) {
        this.next = next;
        this.steps = steps;
        this.workplace = workplace;
        this.listeners = listeners;
        minders.allowCoreThreadTimeOut(true);
    }

    @Override
    public void send(Work work, Runnable whenThrough) {
        Workplace place = workplace.get();
        Escort escort = new Escort(work, place);
        if (latest.putIfAbsent(work.path(), CompletableFuture.completedFuture(Optional.empty())) == null
                && !work.isBorrowed()) {
            listeners.tableStarted(work.path());
        }
        List<Hook.Entrance> own =
                steps.stream().filter(step -> step.hook().concerns(work.path())).toList();
        if (own.isEmpty()) {
            next.send(escort, whenThrough);
            return;
        }
        Supplier<Optional<TableFailure>> turn = () -> pass(own, escort, place);
        // The units that wait behind one that fails share its fate.
        CompletableFuture<Optional<TableFailure>> verdict = latest.compute(
                work.path(),
                (table, earlier) -> earlier == null || earlier.isDone()
                        ? CompletableFuture.supplyAsync(turn, minders)
                        : earlier.thenApplyAsync(failure -> failure.or(turn), minders));
        var unused = verdict.whenComplete((failure, unforeseen) -> {
            if (unforeseen != null) {
                place.fail(unforeseen);
            } else {
                failure.ifPresent(escort::refuse);
            }
            place.scheduler().submit(lane(work, escort), () -> next.send(escort, whenThrough));
        });
    }

    private static Lane lane(Work work, Escort escort) {
        if (work instanceof Attempt.Owner owner && owner.isSlow()) {
            return Lane.SLOW;
        }
        return escort.unit().kind() == TableUnit.Kind.CHANGES ? Lane.CHANGES : Lane.CHUNK;
    }

    private Optional<TableFailure> pass(List<Hook.Entrance> own, Escort escort, Workplace place) {
        for (Hook.Entrance step : own) {
            Optional<Throwable> error = place.isHalted() ? Optional.empty() : run(step, escort.unit(), place);
            if (error.isPresent()) {
                return Optional.of(escort.failure("the step " + step.hook().name(), error.get()));
            }
        }
        return Optional.empty();
    }

    /** A halted job does not wait for it, and performs no unit either. */
    private Optional<Throwable> run(Hook.Entrance step, TableUnit unit, Workplace place) {
        Duration limit = place.job().checkpointTimeout();
        long deadline = System.nanoTime() + limit.toNanos();
        Future<?> running = runners.submit(() -> {
            step.call(unit::fill);
            return unit;
        });
        try {
            while (!place.isHalted()) {
                try {
                    running.get(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
                    break;
                } catch (TimeoutException busy) {
                    if (System.nanoTime() - deadline > 0) {
                        return Optional.of(
                                new TimeoutException("it took longer than checkpoint.timeout, " + Judge.spell(limit)));
                    }
                }
            }
            return Optional.empty();
        } catch (ExecutionException failed) {
            return Optional.of(Objects.requireNonNullElse(failed.getCause(), failed));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
            return Optional.of(closed);
        } finally {
            running.cancel(true);
        }
    }

    @Override
    public void convey(Task convoy, Runnable whenThrough) {
        next.convey(convoy, whenThrough);
    }

    @Override
    public void probe(TablePath table) {
        next.probe(table);
    }

    @Override
    public void retire(TablePath table) {
        latest.remove(table);
        next.retire(table);
    }

    @Override
    public void close() {
        minders.shutdownNow();
        runners.shutdownNow();
    }
}
