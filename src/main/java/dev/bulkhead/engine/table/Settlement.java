package dev.bulkhead.engine.table;

import java.time.Duration;
import java.util.Map;

/** What has become of a chunk that was lent to another worker. */
public sealed interface Settlement {
    /** It has arrived, with the values that its reader has {@link dev.bulkhead.plugin.SourceTable#nulled nulled}. */
    record Committed(long rows, Duration time, Map<String, Long> nulled) implements Settlement {}

    /** Nothing of it is at the sink, or can still get there. */
    record Undone() implements Settlement {}

    /** It may yet commit, until the next term's leader has claimed the journal. */
    record Unknown() implements Settlement {}
}
