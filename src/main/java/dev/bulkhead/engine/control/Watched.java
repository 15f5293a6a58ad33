package dev.bulkhead.engine.control;

import dev.bulkhead.engine.watch.Lookout;

/** All that a job's endpoint shows and steers. Any thread may call it. */
public interface Watched {
    Control control();

    Lookout lookout();

    /** In Prometheus's text format. */
    String metrics();
}
