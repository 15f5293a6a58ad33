package dev.bulkhead.engine.incremental;

import java.util.Optional;

/**
 * How far a table has been copied, in values of its incremental column.
 *
 * @param value the highest; empty while there has been none
 */
record Reach(Optional<String> value, Optional<Gap> gap) {
    static final Reach NOWHERE = new Reach(Optional.empty(), Optional.empty());

    /**
     * A wide stretch of numbers below the highest, in which there was no row. If that highest is a stray one, such as
     * 999999999, new rows go on arriving here.
     *
     * @param after the highest value below it, if there is one
     * @param upTo its last value
     */
    record Gap(Optional<String> after, String upTo) {}
}
