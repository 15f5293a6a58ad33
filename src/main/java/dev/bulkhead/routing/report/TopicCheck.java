package dev.bulkhead.routing.report;

import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;

/** Looks at the cluster for a job's dead letters and events, and changes nothing. */
public final class TopicCheck {

    private TopicCheck() {}

    /** A failure is a warning, as it would be in a run. */
    public static void run(Job job, Warnings warnings) {
        if (job.topics().isPresent()) {
            ReportCluster cluster = new ReportCluster(job, job.topics().get(), warnings);
            try {
                cluster.topics().probe();
            } catch (Exception failure) {
                warnings.warn("Dead letters and events would not reach their topics: " + cluster.explain(failure));
            }
        }
    }
}
