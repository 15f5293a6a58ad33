package dev.bulkhead.cli.output;

import java.time.Duration;

/** Looks at some work now and then, and shows what is due. */
public interface Meter {
    Duration period();

    void read(Duration elapsed);
}
