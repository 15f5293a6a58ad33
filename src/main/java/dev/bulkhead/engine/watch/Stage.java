package dev.bulkhead.engine.watch;

import java.util.Locale;

/** What is done to a row on its way. */
public enum Stage {
    READ,
    /** Decoding a log's changes. A copy's rows pass through as they are read. */
    TRANSFORM,
    WRITE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
