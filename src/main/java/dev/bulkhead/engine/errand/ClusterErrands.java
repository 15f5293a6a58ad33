package dev.bulkhead.engine.errand;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Reachability;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.job.ClusterSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Group;
import dev.bulkhead.plugin.Warnings;
import java.util.concurrent.atomic.AtomicInteger;

/** What commands do at a job's cluster without joining it. For a job that has none, they do nothing. */
public final class ClusterErrands {
    private interface Errand {
        void run(Group.Office office, ClusterSpec spec) throws Exception;
    }

    private ClusterErrands() {}

    /** Fails as a worker would when it joins, and changes nothing. */
    static void check(Job job, Warnings warnings) throws Fault.Shared {
        run(job, warnings, (office, spec) -> {
            office.probe(spec.group(), warnings);
            if (!Reachability.canShare(job)) {
                warnings.warn(
                        "Only one worker at a time can work on this job's source and sink. The others would stand by to take over.");
            }
        });
    }

    /** How many the group has; none if the brokers do not tell, since that must not keep a drop from freeing the source's slot. */
    public static int workers(Job job, Warnings warnings) {
        AtomicInteger members = new AtomicInteger();
        try {
            run(job, warnings, (office, spec) -> members.set(office.members()));
        } catch (Fault.Shared reportedByDrop) {
            return 0;
        }
        return members.get();
    }

    /** Removes the group and the topics, with the backlog. */
    public static void drop(Job job, Warnings warnings) throws Fault.Shared {
        run(job, warnings, (office, spec) -> office.remove());
    }

    private static void run(Job job, Warnings warnings, Errand errand) throws Fault.Shared {
        job.cluster()
                .ifPresent(spec -> Side.cluster(job).run(() -> {
                    try (Group.Office office = spec.open(warnings).office()) {
                        errand.run(office, spec);
                    }
                }));
    }
}
