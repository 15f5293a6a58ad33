package dev.bulkhead.job;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * What happens to rows that cannot be copied.
 *
 * @param maxRows the most that one copy of a table may set aside
 * @param maxRatio the largest share of its rows that it may set aside
 * @param includeData whether letters and messages may hold the values of rows
 * @param table where the user wants the letters as well
 */
public record DeadLetterSpec(
        boolean enabled,
        int maxRows,
        Optional<BigDecimal> maxRatio,
        boolean includeData,
        Optional<ReportTable> table) {}
