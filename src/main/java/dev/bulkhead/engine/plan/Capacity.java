package dev.bulkhead.engine.plan;

import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Warnings;
import java.util.Comparator;
import java.util.stream.Stream;

/** Decides how many workers a job gets. Each holds one connection to either end, and each end keeps one more. */
final class Capacity {

    private static final int FEWEST_BY_DEFAULT = 4;
    private static final int MOST_BY_DEFAULT = 16;
    private static final long BASE_HEAP = 40L << 20;

    /** Room for a row of 8 MB as the driver delivers it, as text, and as the sink wants it. */
    private static final long HEAP_PER_WORKER = 36L << 20;

    private record Limit(long workers, String reason) {}

    private Capacity() {}

    static int workers(Job job, End.Server source, End.Server sink, Runtime runtime, Warnings warnings) {
        int wanted = job.parallelism()
                .orElse(Math.max(FEWEST_BY_DEFAULT, Math.min(MOST_BY_DEFAULT, runtime.availableProcessors())));
        int sharers = source.instance().equals(sink.instance()) ? 2 : 1;
        Limit tightest = Stream.of(
                        new Limit(
                                job.source().end().maxConnections().orElse(Integer.MAX_VALUE) - 1,
                                "source.max_connections"),
                        new Limit(
                                job.sink().end().maxConnections().orElse(Integer.MAX_VALUE) - 1,
                                "sink.max_connections"),
                        new Limit(
                                (source.freeConnections() - 1L) / sharers, "the connections that the source has free"),
                        new Limit((sink.freeConnections() - 1L) / sharers, "the connections that the sink has free"),
                        new Limit((runtime.maxMemory() - BASE_HEAP) / HEAP_PER_WORKER, "the heap (JAVA_OPTS=-Xmx…)"))
                .min(Comparator.comparingLong(Limit::workers))
                .orElseThrow();
        int workers = (int) Math.max(1, Math.min(wanted, tightest.workers()));
        if (workers < wanted && job.parallelism().isPresent()) {
            warnings.warn("Running " + workers + " workers instead of " + wanted + ", to stay within "
                    + tightest.reason() + ".");
        }
        return workers;
    }
}
