package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs units of work on a bounded number of workers. One that has to wait gives its worker to the others meanwhile. */
final class Crew implements AutoCloseable {

    private static final long PAUSE_MILLIS = 250;

    private record Unit(TablePath table, Consumer<Hands> work, Consumer<TableFailure> onFailure, Tries tries) {}

    private final ScheduledExecutorService workers;
    private final ExecutorService seconds = Executors.newCachedThreadPool(Daemon.factory("bulkhead-verify"));
    private final Judge judge;
    private final Secrets secrets;
    private final Set<Hands> busy = ConcurrentHashMap.newKeySet();
    private int open;
    private volatile Fault.@Nullable Shared halt;

    Crew(int size, Judge judge, Secrets secrets) {
        this.workers = Executors.newScheduledThreadPool(size, Daemon.factory("bulkhead-verify"));
        this.judge = judge;
        this.secrets = secrets;
    }

    /** The work is repeated after a transient {@link Trouble}, so it must leave no trace unless it succeeds. */
    synchronized void submit(TablePath table, Consumer<Hands> work, Consumer<TableFailure> onFailure) {
        schedule(new Unit(table, work, onFailure, new Tries()), 0);
    }

    /** Returns when all units, and those that they have submitted, are over. */
    synchronized void await() throws Fault.Shared, InterruptedException {
        while (open > 0) {
            wait();
        }
        if (halt != null) {
            throw halt;
        }
    }

    /** Ends all work. Any thread may call it. */
    void halt(Fault.Shared reason) {
        synchronized (this) {
            halt = Objects.requireNonNullElse(halt, reason);
        }
        busy.forEach(Hands::cancel);
    }

    private synchronized void schedule(Unit unit, long delayMillis) {
        open++;
        var unused = workers.schedule(() -> run(unit), delayMillis, TimeUnit.MILLISECONDS);
    }

    private void run(Unit unit) {
        try {
            attempt(unit).ifPresent(trouble -> follow(unit, trouble));
        } catch (RuntimeException | Error unforeseen) {
            halt(Judge.unforeseen(unforeseen, secrets));
        } finally {
            synchronized (this) {
                if (--open == 0) {
                    notifyAll();
                }
            }
        }
    }

    private Optional<Trouble> attempt(Unit unit) {
        Hands hands = new Hands(seconds);
        busy.add(hands);
        try (hands) {
            if (halt == null) {
                unit.work().accept(hands);
            }
            return Optional.empty();
        } catch (Trouble trouble) {
            return halt == null ? Optional.of(trouble) : Optional.empty();
        } finally {
            busy.remove(hands);
        }
    }

    private void follow(Unit unit, Trouble trouble) {
        Fault fault = judge.judge(unit.table(), trouble.phase(), trouble.error(), unit.tries());
        if (fault instanceof Fault.OfTable own) {
            unit.onFailure().accept(own.failure());
        } else if (fault instanceof Fault.Shared shared) {
            halt(shared);
        } else {
            schedule(unit, PAUSE_MILLIS);
        }
    }

    @Override
    public void close() {
        workers.shutdown();
        seconds.shutdown();
    }
}
