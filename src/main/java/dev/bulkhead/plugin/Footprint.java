package dev.bulkhead.plugin;

/**
 * What a load does to its target, which decides how it can be continued or done again.
 *
 * @param staged whether its rows stay out of sight until the table is complete
 * @param keyed whether loading it again would replace its rows, rather than double them
 */
public record Footprint(Sort sort, boolean staged, boolean keyed) {
    public enum Sort {
        /** It creates the target. */
        CREATED,
        /** The target was there, and will hold this load's rows alone. */
        FILLED,
        /** Its rows join others, and cannot be told from them afterwards. */
        JOINED
    }

    public boolean isExclusive() {
        return sort != Sort.JOINED;
    }
}
