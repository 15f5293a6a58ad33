package dev.bulkhead.bench;

/** One measurement, on servers of its own. It throws if a run fails, or if a result differs from its source. */
interface Workload {
    Report run(Effort effort) throws Exception;
}
