package dev.bulkhead.job.read;

import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import java.util.List;
import java.util.Map;

/** A section of a job file that chooses a plugin, and with it some keys. */
interface Selector {

    /** What it adds to {@link JobOptions#RULES}. */
    OptionRules rules();

    /** What it takes away from them. */
    default List<Option<?>> withheld() {
        return List.of();
    }

    /** The keys that are passed over, such as those that may be right while the choice itself is wrong. */
    List<Option<?>> ignored();

    /** Keys that exist but not here, each with the reason. */
    Map<String, String> unavailable();
}
