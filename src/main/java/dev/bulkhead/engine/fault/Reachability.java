package dev.bulkhead.engine.fault;

import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;

/** Finds out whether this machine can reach both ends of a job, and whether others can at the same time. */
public final class Reachability {
    private Reachability() {}

    /** A datasource's provider may have to be asked. */
    public static boolean canShare(Job job) throws Fault.Shared {
        EndSpec from = job.source().end();
        EndSpec to = job.sink().end();
        return Side.source(job)
                        .call(() -> from.connector().sharesSource()
                                && !from.connector().isEmbedded(from.address()))
                && Side.sink(job)
                        .call(() ->
                                to.connector().sharesSink() && !to.connector().isEmbedded(to.address()));
    }

    public static void require(Job job) throws Fault.Shared {
        EndSpec from = job.source().end();
        EndSpec to = job.sink().end();
        if (from.connector().hasUrl()) {
            Side.source(job)
                    .run(() -> from.connector()
                            .source(from.address(), from.options(), Warnings.UNHEARD)
                            .close());
        }
        Side.sink(job)
                .run(() -> to.connector()
                        .sink(to.address(), to.options(), Warnings.UNHEARD)
                        .close());
    }
}
