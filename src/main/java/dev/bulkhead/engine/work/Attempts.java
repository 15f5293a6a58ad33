package dev.bulkhead.engine.work;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.watch.Counters;
import dev.bulkhead.engine.watch.Sample;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.UnknownCommitException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The attempts that are under way, and what follows when one of them fails. */
public final class Attempts {
    private final Set<Attempt> running = ConcurrentHashMap.newKeySet();
    private final Judge judge;
    private final Counters counters;
    private final Duration checkpointTimeout;

    Attempts(Judge judge, Counters counters, Duration checkpointTimeout) {
        this.counters = counters;
        this.judge = judge;
        this.checkpointTimeout = checkpointTimeout;
    }

    /** It is watched from now until it is closed. */
    public Attempt begin(Attempt.Owner owner) {
        Attempt attempt = new Attempt(owner, counters, running::remove);
        running.add(attempt);
        return attempt;
    }

    /** What they are doing just now. */
    public List<Sample.Step> steps() {
        return running.stream().map(Attempt::describe).toList();
    }

    Set<Attempt> running() {
        return running;
    }

    /** Called once the attempt is closed. */
    public Outcome explain(Attempt attempt, Exception error) throws Fault {
        if (error instanceof UnknownCommitException unknown) {
            throw judge.inDoubt(unknown);
        }
        Interruption interruption = attempt.interruption();
        if (interruption == Interruption.ABANDON) {
            return new Outcome.Abandoned();
        }
        if (interruption == Interruption.POSTPONE && attempt.phase() != Phase.CHECKPOINT) {
            return new Outcome.Postponed();
        }
        if (interruption == Interruption.OVERDUE) {
            throw overdue(attempt);
        }
        if (error instanceof TableChangedException) {
            return new Outcome.Outdated(String.valueOf(error.getMessage()));
        }
        throw judge.judge(
                attempt.owner().path(), attempt.phase(), error, attempt.owner().tries());
    }

    Fault overdue(Attempt attempt) {
        Phase phase = attempt.phase();
        Refusal reason = Refusal.ofTable(
                        "no progress for " + Judge.spell(checkpointTimeout) + " while waiting for the "
                                + (phase.atSource() ? "source" : "sink"),
                        phase.atSource()
                                ? "Look for a lock or a slow where or query, or raise checkpoint.timeout"
                                : "Look for a lock or a slow trigger at the target, or raise checkpoint.timeout")
                .showing(Evidence.of(Cause.STALLED).at(phase.atSource()));
        Fault fault = judge.judge(
                attempt.owner().path(),
                Phase.CHECKPOINT,
                reason,
                attempt.owner().tries());
        // A commit that was given up on may still go through.
        return fault instanceof Fault.OfTable own && phase == Phase.CHECKPOINT
                ? new Fault.OfTable(own.failure().withPartial(true))
                : fault;
    }
}
