package dev.bulkhead.engine.fault;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one unit of work has been through. One worker at a time touches it. */
public final class Tries {

    private int faults;
    private @Nullable Instant firstFault;
    private @Nullable Instant blockedSince;

    int countFault() {
        return ++faults;
    }

    Instant firstFault(Instant now) {
        firstFault = Objects.requireNonNullElse(firstFault, now);
        return firstFault;
    }

    Duration blockedFor(Instant now) {
        blockedSince = Objects.requireNonNullElse(blockedSince, now);
        return Duration.between(blockedSince, now);
    }
}
