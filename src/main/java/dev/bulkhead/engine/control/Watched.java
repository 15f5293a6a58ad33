package dev.bulkhead.engine.control;

import dev.bulkhead.engine.watch.Lookout;
import dev.bulkhead.job.Job;
import javax.management.JMException;
import javax.management.MBeanServer;

/** All that a job's endpoint shows and steers. Any thread may call it. */
public interface Watched {
    Job job();

    Control control();

    Lookout lookout();

    /** In Prometheus's text format. */
    String metrics();

    /** Holds the tables' routes as they stand now, and nothing of the process besides. It is always the same server. */
    MBeanServer beans() throws JMException, Control.Unable;
}
