package dev.bulkhead.engine.fault;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.UnknownCommitException;
import dev.bulkhead.state.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;

/** The one place that decides what follows from an error. */
public final class Judge {

    /** How often a unit of work is redelivered after transient faults other than lock waits. */
    public static final int REDELIVERIES = 5;

    private final Side source;
    private final Side sink;
    private final End sourceEnd;
    private final End sinkEnd;
    private final Duration lockTimeout;
    private final Clock clock;
    private final Inquiry inquiry;

    public Judge(Job job, End sourceEnd, End sinkEnd, Clock clock) {
        this.source = Side.source(job);
        this.sink = Side.sink(job);
        this.sourceEnd = sourceEnd;
        this.sinkEnd = sinkEnd;
        this.lockTimeout = job.lockTimeout();
        this.clock = clock;
        this.inquiry = new Inquiry(job);
    }

    /** Hears where a table goes, so that its failure can say so. */
    public void note(TablePath table, TablePath target) {
        inquiry.note(table, target);
    }

    /** Call it once the unit's connections are given back, since it may need one to ask whether the ends answer. */
    public Fault judge(TablePath table, Phase phase, Exception error, Tries tries) {
        if (error instanceof Fault.Shared || error instanceof StoreException) {
            return unforeseen(error, sink.secrets());
        }
        Side side = sideOf(phase);
        Diagnosis diagnosis = side.diagnose(error);
        if (diagnosis.scope().isShared()) {
            return side.shared(error);
        }
        if (ErrorChain.root(error) instanceof OutOfMemoryError exhausted) {
            return unforeseen(exhausted, side.secrets());
        }
        Instant now = clock.instant();
        Instant first = tries.firstFault(now);
        if (diagnosis.blocked()) {
            if (tries.blockedFor(now).compareTo(lockTimeout) < 0) {
                return new Fault.Transient(diagnosis.message());
            }
            return new Fault.OfTable(failure(table, phase, error, blockedTooLong(side, diagnosis), first));
        }
        if (diagnosis.scope() != Scope.ROW) {
            try {
                source.run(sourceEnd::ping);
                sink.run(sinkEnd::ping);
            } catch (Fault.Shared silent) {
                return silent;
            }
        }
        if (diagnosis.scope() == Scope.TRANSIENT && tries.countFault() <= REDELIVERIES) {
            return new Fault.Transient(diagnosis.message());
        }
        return new Fault.OfTable(failure(table, phase, error, diagnosis, first));
    }

    /** The end of the try, for a commit of unknown outcome. The next one learns it from the journal. */
    public Fault.Shared inDoubt(UnknownCommitException doubt) {
        return sink.shared(doubt.getCause() instanceof Exception cause ? cause : doubt);
    }

    /** Whether a row is at fault, so that the others might pass. */
    public boolean concernsRow(Phase phase, Exception error) {
        return sideOf(phase).diagnose(error).scope() == Scope.ROW;
    }

    /** The failure of a table that is beyond doubt, and is not tried again. */
    public TableFailure blame(TablePath table, Phase phase, Exception error) {
        return failure(table, phase, error, sideOf(phase).diagnose(error), clock.instant());
    }

    /** The end of the job, for anything that goes wrong outside the connectors. */
    public static Fault.Shared unforeseen(Throwable error, Secrets secrets) {
        if (error instanceof Fault.Shared shared) {
            return shared;
        }
        Throwable root = ErrorChain.root(error);
        if (root instanceof OutOfMemoryError) {
            return Fault.Shared.lasting(
                    "Bulkhead ran out of memory. Raise the heap (JAVA_OPTS=-Xmx1g) or lower parallelism.");
        }
        if (root instanceof StoreException explained) {
            String message = explained.getMessage() + ".";
            return explained.reason() == StoreException.Reason.UNREACHABLE
                    ? Fault.Shared.passing(message)
                    : Fault.Shared.lasting(message);
        }
        if (root instanceof IOException) {
            return Fault.Shared.lasting(secrets.redact("The job's state could not be written: " + root
                    + ". Check the disk and permissions of state.dir."));
        }
        String place = Arrays.stream(root.getStackTrace())
                .limit(1)
                .map(frame -> " at " + frame)
                .collect(joining());
        return Fault.Shared.lasting(
                secrets.redact("Bulkhead failed unexpectedly: " + root + place + ". Please report this."));
    }

    private Diagnosis blockedTooLong(Side side, Diagnosis last) {
        return new Diagnosis(
                Scope.TABLE,
                true,
                last.sqlState(),
                "still locked at the " + side.role() + " after " + spell(lockTimeout) + ": " + last.message(),
                last.hint());
    }

    public static String spell(Duration duration) {
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }

    private TableFailure failure(TablePath table, Phase phase, Exception error, Diagnosis diagnosis, Instant first) {
        Optional<String> transform = error instanceof Refusal refusal ? refusal.transform() : Optional.empty();
        return new TableFailure(
                table,
                transform.isPresent() ? Phase.TRANSFORM : phase,
                transform.orElse(sideOf(phase).connector().name()),
                ErrorChain.root(error).getClass().getName(),
                diagnosis.message(),
                first,
                diagnosis.sqlState(),
                Side.sentence(diagnosis.hint()),
                false,
                inquiry.into(table, phase, error, diagnosis));
    }

    private Side sideOf(Phase phase) {
        return phase.atSource() ? source : sink;
    }
}
