package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.option.Option;

/** The options that the sinks of several connectors take. */
public final class SinkOptions {

    public static final Option<Boolean> LIFT_FOREIGN_KEYS = Option.flag(
            "lift_foreign_keys",
            true,
            "Whether foreign keys of existing targets that are in the load's way may be dropped, and restored when the run ends.");

    private SinkOptions() {}
}
