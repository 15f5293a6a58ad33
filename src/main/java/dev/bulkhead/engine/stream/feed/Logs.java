package dev.bulkhead.engine.stream.feed;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.engine.transform.TransformedLog;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Opens a job's log, and says what follows when it cannot be followed. */
public final class Logs {
    private Logs() {}

    public static ChangeLog open(Job job, Warnings warnings) throws Fault.Shared {
        EndSpec from = job.source().end();
        ChangeLog.Setting setting = new ChangeLog.Setting(
                job.name(),
                job.stateDir().resolve(StateFolder.SCRATCH),
                job.streaming().filter(StreamSpec::bounded).isPresent());
        return Side.source(job)
                .call(() -> new TransformedLog(
                        job, from.connector().log(from.address(), from.options(), setting, warnings), warnings));
    }

    /** Fails with everything that the source lacks. */
    public static void requireUsable(Job job, ChangeLog log) throws Fault.Shared {
        List<Refusal> obstacles = Side.source(job).call(log::obstacles);
        if (!obstacles.isEmpty()) {
            String message = job.secrets()
                    .redact(obstacles.stream()
                            .map(obstacle -> obstacle.getMessage() + ". " + obstacle.hint() + ".")
                            .collect(joining(" Also, ", "The source's changes cannot be followed: ", "")));
            throw obstacles.stream().allMatch(obstacle -> obstacle.scope() == Scope.SHARED)
                    ? Fault.Shared.passing(message)
                    : Fault.Shared.lasting(message);
        }
    }

    static Position begin(ChangeLog log, Optional<String> wanted, BooleanSupplier stopped) throws Exception {
        try {
            return log.begin(wanted, stopped);
        } catch (PositionLostException lost) {
            throw Fault.Shared.lasting("The job cannot start at source.startup, because " + lost.getMessage()
                    + ". Name a later position, or use initial.");
        }
    }

    /** Nothing if the position is lost, and the job mends that by itself. */
    public static Optional<Position> resume(Job job, ChangeLog log, StreamRecords records, Warnings warnings)
            throws Exception {
        try {
            return Optional.of(
                    records.resume(log, job.source().end().connector().name()));
        } catch (PositionLostException lost) {
            Fault.Shared fault = lost(job, lost);
            if (!fault.mayPass()) {
                throw fault;
            }
            warnings.warn(String.valueOf(fault.getMessage()));
            return Optional.empty();
        }
    }

    /** It may pass if the job allows a fresh copy. */
    static Fault.Shared lost(Job job, PositionLostException lost) {
        String cause =
                job.secrets().redact("The job cannot go on from its position, because " + lost.getMessage() + ". ");
        return job.streaming().orElseThrow().copiesIfLost()
                ? Fault.Shared.passing(cause + "Every table is copied afresh, as source.on_lost_position allows.")
                : Fault.Shared.lasting(
                        cause + "Changes may be missing, so run it with --fresh to copy every table afresh.");
    }
}
