package dev.bulkhead.engine;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.resume.Part;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.resume.Tenure;
import dev.bulkhead.engine.run.BatchTry;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.engine.run.Team;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Whether and when a run makes another try, and the plan for it. One thread at a time calls it. */
final class Agenda {
    private final Job job;
    private final Request request;
    private final Tenure tenure;
    private final Ending ending;
    private final Team team;
    private final StateStore store;
    private final Warnings warnings;
    private final Clock clock;
    private final Retries retries;
    private final Outset.Wish wish;
    private volatile Optional<Planning> due = Optional.empty();
    private Optional<Planning> taken = Optional.empty();

    Agenda(
            Job job,
            Request request,
            Tenure tenure,
            Ending ending,
            Team team,
            StateStore store,
            Warnings warnings,
            Clock clock) {
        this.job = job;
        this.request = request;
        this.tenure = tenure;
        this.ending = ending;
        this.team = team;
        this.store = store;
        this.warnings = warnings;
        this.clock = clock;
        this.retries = new Retries(job.limits());
        this.wish = new Outset.Wish(tenure, new AtomicBoolean(request.mode() == Request.Mode.FRESH), ending::isHalted);
    }

    /** Makes a try due, and starts on its plan. */
    void plan() {
        due = Optional.of(new Planning(job, this::ready));
    }

    private Try.Ready ready() {
        Optional<Term> term = team.convene();
        term.ifPresent(next -> {
            tenure.serve(next);
            wish.afresh().set(next.deal().isFresh());
        });
        Request asked =
                term.map(next -> request.starting(next.deal().isFresh())).orElse(request);
        return job.streaming().isPresent()
                ? StreamTry.plan(job, wish, store, warnings, clock)
                : BatchTry.plan(job, Part.of(job, asked, tenure, warnings, clock), store, warnings, clock);
    }

    boolean hasTry() {
        return due.isPresent();
    }

    /** Waits for the plan. Nothing if the job is halted first. */
    Optional<Try.Ready> take() throws Fault.Shared, InterruptedException {
        taken = due;
        due = Optional.empty();
        return taken.orElseThrow().await(ending::isHalted);
    }

    /** After a shared failure that may pass, pauses and makes another try due. A cluster's next term follows without a pause. */
    void backOff(Optional<Try> last) throws InterruptedException {
        if (taken.isPresent()) {
            taken.get().awaitDiscard(ending::isOver);
        }
        retries.note(last.map(Try::reached).orElse(0L));
        if (ending.isAdjourned() && (!ending.isBroken() || retries.excuse())) {
            planAfter(Duration.ZERO);
            return;
        }
        Optional<Fault.Shared> fault =
                ending.passing().filter(any -> last.map(Try::isResumable).orElse(true));
        Optional<Duration> pause = fault.flatMap(any -> retries.pause());
        if (pause.isPresent()) {
            team.leave();
            warnings.warn(fault.orElseThrow().getMessage() + " Trying again in " + Judge.spell(pause.get()) + " ("
                    + retries.count() + ").");
            planAfter(pause.get());
        }
    }

    private void planAfter(Duration pause) throws InterruptedException {
        if (ending.recover(pause)) {
            plan();
        }
    }
}
