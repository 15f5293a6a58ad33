package dev.bulkhead.plugin;

/**
 * What a load does to its target, which decides how it can be continued or done again.
 *
 * @param staged whether its rows stay out of sight until the table is complete
 */
public record Footprint(Sort sort, boolean staged) {
    public enum Sort {
        /** It creates the target. */
        CREATED,
        /** The target was there, and will hold this load's rows alone. */
        FILLED,
        /** Its rows join others, and a key keeps them from being doubled. */
        UPSERTED,
        /** Its rows join others, and cannot be told from them. */
        APPENDED
    }

    public boolean isExclusive() {
        return sort == Sort.CREATED || sort == Sort.FILLED;
    }
}
