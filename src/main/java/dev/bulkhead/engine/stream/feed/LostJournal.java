package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.util.List;

/** Notices that a job which keeps its journal in the state folder has run before, although the journal is not there. */
final class LostJournal {
    private LostJournal() {}

    /** Called before the claim, which makes a journal. Fails if no copy would make up for the changes that are passed over. */
    static boolean needsFreshCopy(Job job, ChangeLog log, Sink sink, Warnings warnings) throws Fault.Shared {
        StreamSpec stream = job.streaming().orElseThrow();
        if (!(job.sink().end().connector() instanceof OutletConnector)
                || stream.position().isPresent()
                || Side.sink(job).call(() -> sink.journal(job.name(), List.of()).isKept())
                || !Side.source(job).call(log::wasFollowed)) {
            return false;
        }
        String cause =
                "A job of this name has followed the source before, but " + job.stateDir() + " has no journal of it. ";
        String remedy = "Keep state.dir on a disk that lasts. To copy every table afresh, run with --fresh or set"
                + " source.on_lost_position to FRESH_COPY.";
        if (stream.copiesIfLost()) {
            warnings.warn(cause + "Every table is copied afresh, as source.on_lost_position allows.");
        } else if (stream.copiesFirst()) {
            warnings.warn(cause + "Its rows are sent again, but not the deletions since then. " + remedy);
        } else {
            throw Fault.Shared.lasting(cause + "The changes since then would be missing. " + remedy
                    + " To do without them, use bulkhead drop.");
        }
        return stream.copiesIfLost();
    }
}
