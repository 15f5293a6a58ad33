package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Report;

/** One measurement, on servers of its own. It throws if a run fails, or if a result differs from its source. */
public interface Workload {
    Report run(Effort effort) throws Exception;
}
