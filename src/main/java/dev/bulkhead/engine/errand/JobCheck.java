package dev.bulkhead.engine.errand;

import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.incremental.Cursor;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.engine.resume.Portion;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.resume.Resumption;
import dev.bulkhead.engine.stream.StreamCheck;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Predicts how a job would go, and changes nothing. */
public final class JobCheck {

    private JobCheck() {}

    public static Prediction predict(Job job, JobListener listener) {
        JobListener redacting = new RedactingListener(listener, job);
        try {
            ClusterErrands.check(job, redacting);
            return job.streaming().isPresent() ? ofStream(job, redacting) : ofBatch(job, redacting);
        } catch (Fault.Shared shared) {
            return new Prediction(0, List.of(), List.of(), shared.getMessage());
        }
    }

    private static Prediction ofBatch(Job job, Warnings warnings) throws Fault.Shared {
        Resumption resumption = new Resumption(job, Request.RUN, Optional.empty(), warnings, Clock.systemUTC());
        try (Plan plan = Plan.of(job, warnings, Clock.systemUTC(), resumption)) {
            return prediction(
                    job,
                    plan,
                    resumption.lineUp(plan).starters().stream()
                            .flatMap(
                                    starter -> tryOut(
                                            plan,
                                            starter.table(),
                                            Optional.of(starter.journal().portion()),
                                            warnings)
                                            .stream()));
        }
    }

    private static Prediction ofStream(Job job, Warnings warnings) throws Fault.Shared {
        try (ChangeLog log = Logs.open(job, warnings)) {
            StreamCheck check = new StreamCheck(job, log, warnings);
            try (Plan plan = Plan.of(job, warnings, Clock.systemUTC(), check)) {
                Map<TablePath, Refusal> refusals = check.refusals();
                return prediction(
                        job,
                        plan,
                        plan.tables().stream()
                                .flatMap(table -> Optional.ofNullable(refusals.get(table.path()))
                                        .map(reason -> plan.judge().blame(table.path(), Phase.SOURCE_INIT, reason))
                                        .or(() -> tryOut(plan, table, Optional.empty(), warnings))
                                        .stream()));
            }
        }
    }

    private static Prediction prediction(Job job, Plan plan, Stream<TableFailure> found) throws Fault.Shared {
        List<TableFailure> failures = Stream.concat(plan.ruledOut().stream(), found)
                .sorted(Comparator.comparing(TableFailure::table))
                .toList();
        List<TablePath> paths = plan.tables().stream().map(PlannedTable::path).toList();
        return new Prediction(
                plan.size(), failures, Side.source(job).call(() -> plan.source().leftBehind(paths)), null);
    }

    private static Optional<TableFailure> tryOut(
            Plan plan, PlannedTable table, Optional<Portion> portion, Warnings warnings) throws Fault.Shared {
        Phase phase = Phase.SOURCE_INIT;
        try (TableReader reader = table.source().open()) {
            phase = Phase.DISCOVERY;
            TableSchema schema = reader.schema();
            phase = Phase.SINK_INIT;
            TargetTable target = plan.sink().match(schema, table.destination());
            phase = Phase.SOURCE_INIT;
            Optional<Cursor> cursor = portion.flatMap(rows -> rows.cursor(schema, target));
            phase = Phase.SAVE_MODE;
            portion.ifPresent(rows -> rows.admit(cursor, table.destination()));
            target.check();
            return Optional.empty();
        } catch (Exception error) {
            Fault fault = plan.judge().judge(table.path(), phase, error, new Tries());
            if (fault instanceof Fault.Shared shared) {
                throw shared;
            }
            if (fault instanceof Fault.OfTable failed) {
                return Optional.of(failed.failure());
            }
            warnings.warn(table.path(), "Not checked, because it is busy or locked now. A run would wait for it.");
            return Optional.empty();
        }
    }
}
