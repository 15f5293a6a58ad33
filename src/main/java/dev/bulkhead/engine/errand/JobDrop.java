package dev.bulkhead.engine.errand;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.resume.Tenure;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/** Removes what its source and its sink keep of a job. Copied rows stay. */
public final class JobDrop {
    private JobDrop() {}

    /** Whether the source may keep a log for the job, which a batch job of its name does not change. */
    public static boolean hasFollowed(Job job, Warnings warnings) throws Fault.Shared {
        return job.source().end().connector().hasLog()
                && (job.streaming().isPresent() || lastRanAsStream(job) || hasPosition(job, warnings));
    }

    /** Whether the job has begun to stream into its sink, and has not been dropped since. */
    public static boolean hasPosition(Job job, Warnings warnings) throws Fault.Shared {
        EndSpec to = job.sink().end();
        return Side.sink(job).call(() -> {
            try (Sink sink = to.connector().sink(to.address(), to.options(), warnings)) {
                return Recopies.hasStream(sink.journal(job.name(), List.of()));
            }
        });
    }

    private static boolean lastRanAsStream(Job job) {
        try {
            return StateFolder.readStatus(job.stateDir(), job.name())
                    .filter(last -> last.job().equals(job.name()) && last.kind() == RunKind.STREAM)
                    .isPresent();
        } catch (IOException damaged) {
            // The sink knows too.
            return false;
        }
    }

    /** Removes the slot and the publication of a job that {@link #hasFollowed}, and names what it has removed. */
    public static List<String> atSource(Job job, Warnings warnings) throws Fault.Shared {
        try (ChangeLog log = Logs.open(job, warnings)) {
            return Side.source(job).call(log::drop);
        }
    }

    /** Fences off any process that still runs the job elsewhere, and drops its journal and staging tables. */
    public static void atSink(Job job, Warnings warnings) throws Fault.Shared {
        EndSpec to = job.sink().end();
        boolean used = Side.sink(job).call(() -> {
            try (Sink sink = to.connector().sink(to.address(), to.options(), warnings)) {
                Journal journal = sink.journal(job.name(), List.of());
                if (journal.keys(Note.Span.all(Journal.CLAIM)).isEmpty()) {
                    return false;
                }
                new Tenure(FailPoints.NONE).claim(journal);
                sink.sweep(Set.of());
                journal.erase();
                return true;
            }
        });
        if (used) {
            restoreForeignKeys(job, warnings);
        }
    }

    /** Which lifted keys are this job's follows from its tables, and so from the source. */
    private static void restoreForeignKeys(Job job, Warnings warnings) {
        Warnings ofPlanning = new Warnings() {
            @Override
            public void warn(String message) {}

            @Override
            public void warn(TablePath table, String message) {}
        };
        try (Plan plan = Plan.of(job, ofPlanning, Clock.systemUTC())) {
            Side.sink(job).run(plan.sink()::finish);
        } catch (Fault.Shared unreachable) {
            warnings.warn(
                    "If a killed run left foreign keys lifted at the sink, they stay so until a job copies their tables. "
                            + unreachable.getMessage());
        }
    }
}
