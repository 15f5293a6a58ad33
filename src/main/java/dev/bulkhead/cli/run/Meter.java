package dev.bulkhead.cli.run;

import java.time.Duration;

/** Looks at a running job now and then, and tells its log what is due. */
interface Meter {
    Duration period();

    void read(Duration elapsed);
}
