package dev.bulkhead.engine.errand;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.resume.Tenure;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Repairs the instants of a job that is not running. It does not reach the source. The caller holds the state folder. */
public final class JobRepair {

    /** How the tables' instants stand afterwards, and why some are still stuck. */
    public record Result(Map<TablePath, InstantCounts> counts, Map<TablePath, String> stuck) {}

    private JobRepair() {}

    /** Fences off any process that still runs the job elsewhere. Nothing if the job has never written to its sink. */
    public static Optional<Result> run(Job job, Warnings warnings, FailPoints failPoints) throws Fault.Shared {
        EndSpec to = job.sink().end();
        Side side = Side.sink(job);
        return side.call(() -> {
            try (Sink sink = to.connector().sink(to.address(), to.options(), warnings)) {
                Journal journal = sink.journal(job.name(), List.of());
                if (journal.keys(Note.Span.all(Journal.CLAIM)).isEmpty()) {
                    return Optional.empty();
                }
                new Tenure(failPoints).claim(journal);
                Map<TablePath, String> stuck = new TreeMap<>();
                sink.instants().stuck().forEach((table, cause) -> {
                    Diagnosis found = side.diagnose(cause.error());
                    stuck.put(table, found.message() + ". " + found.hint());
                });
                return Optional.of(new Result(sink.instants().counts(), stuck));
            }
        });
    }
}
