package dev.bulkhead.engine;

import dev.bulkhead.assist.talk.Message.Order;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.letters.Replayed;
import dev.bulkhead.engine.orders.Helm;
import dev.bulkhead.engine.orders.OwnHelm;
import dev.bulkhead.engine.orders.WorkersChanged;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.engine.run.Team;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Passes the user's orders to whichever try is at work, or to all of a cluster's. */
final class Steering implements Control {

    private static final Duration GLANCE = Duration.ofMillis(50);

    private final Job job;
    private final JobRun run;
    private final Ending ending;
    private final Team team;

    Steering(Job job, JobRun run, Ending ending, Team team) {
        this.job = job;
        this.run = run;
        this.ending = ending;
        this.team = team;
    }

    @Override
    public JobReport report() {
        return run.report();
    }

    @Override
    public boolean isReady() {
        return team.overview().isReady(job.streaming().isPresent() ? own().isPresent() : run.isAtWork());
    }

    @Override
    public boolean knowsTables() {
        return team.overview().knowsTables(Control.super.knowsTables());
    }

    @Override
    public void order(Order order, Set<TablePath> tables) throws Unable {
        try {
            if (!obey(helm -> helm.order(order, tables)) && order == Order.PAUSE && !tables.isEmpty()) {
                throw new Unable(
                        "There is nothing to pause: the job could not take the table up. See bulkhead status for why.");
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
            throw new Unable("The job is ending.");
        }
    }

    @Override
    public List<Replayed> replayLetters() throws Unable, InterruptedException {
        return obey(Helm::replayLetters);
    }

    @Override
    public int discardLetters(List<TablePattern> chosen) throws Unable, InterruptedException {
        return obey(helm -> helm.discardLetters(chosen));
    }

    /** Something that one try does. */
    private interface Task<T> {
        T on(Helm helm) throws Unable, InterruptedException;
    }

    private <T> T obey(Task<T> task) throws Unable, InterruptedException {
        long deadline = System.nanoTime() + team.patience().toNanos();
        do {
            Optional<Helm> helm = await(deadline);
            try {
                if (helm.isPresent()) {
                    return task.on(helm.get());
                }
            } catch (WorkersChanged changed) {
                Thread.sleep(GLANCE.toMillis());
            } catch (Fault.Shared shared) {
                helm.orElseThrow().fail(shared);
                throw new Unable(shared.getMessage() + " Give the order again once the job is back.");
            }
        } while (System.nanoTime() - deadline < 0);
        throw new Unable("The job is not connected just now. See bulkhead status, and try again.");
    }

    @Override
    public boolean catchUp(Duration timeout) throws Unable, InterruptedException {
        return within(timeout, (helm, left) -> helm.catchUp(left) ? Optional.of(true) : Optional.empty())
                .isPresent();
    }

    @Override
    public synchronized Drain drain(Duration timeout) throws Unable, InterruptedException {
        return within(timeout, (helm, left) -> Optional.of(helm.drain(left)).filter(drain -> drain != Drain.TIMED_OUT))
                .orElse(Drain.TIMED_OUT);
    }

    /** Something that waits for a try. It gives nothing if the time is up, or the try has ended. */
    private interface Wait<T> {
        Optional<T> on(Helm helm, Duration left) throws Unable, InterruptedException;
    }

    /** Goes on with the next try if one ends meanwhile. */
    private <T> Optional<T> within(Duration timeout, Wait<T> wait) throws Unable, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Optional<T> result = Optional.empty();
        for (Optional<Helm> helm = await(deadline); helm.isPresent(); helm = await(deadline)) {
            try {
                result = wait.on(helm.get(), Duration.ofNanos(deadline - System.nanoTime()));
            } catch (WorkersChanged changed) {
                Thread.sleep(GLANCE.toMillis());
            } catch (Fault.Shared shared) {
                helm.get().fail(shared);
            }
            if (result.isPresent() || System.nanoTime() - deadline > 0) {
                break;
            }
        }
        return result;
    }

    private Optional<Helm> await(long deadline) throws Unable, InterruptedException {
        if (!job.isEndless()) {
            throw new Unable("This is a batch job, which can only be stopped.");
        }
        while (team.helm(own()).isEmpty() && System.nanoTime() - deadline < 0) {
            if (ending.isOver()) {
                throw new Unable("The job is ending. See bulkhead status.");
            }
            Thread.sleep(GLANCE.toMillis());
        }
        return team.helm(own());
    }

    private Optional<Helm> own() {
        return run.streaming()
                .flatMap(StreamTry::atWork)
                .map(following -> new OwnHelm(following, any -> true, ending::drained));
    }

    @Override
    public void cancel() {
        run.stop();
    }
}
