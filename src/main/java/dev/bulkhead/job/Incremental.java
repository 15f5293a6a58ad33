package dev.bulkhead.job;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * Says that a run copies only a table's newer rows.
 *
 * @param column the one whose values grow
 */
public record Incremental(String column, Optional<Overlap> overlap) {

    /**
     * How far before the mark a run starts to read.
     *
     * @param amount above zero; in seconds if it {@code isDuration}
     */
    public record Overlap(BigDecimal amount, boolean isDuration) {}
}
