package dev.bulkhead.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that was set aside, and why.
 *
 * @param id tells it from its table's other letters, in at most 200 characters of printable ASCII
 * @param data the row's columns in their order, or null if the job keeps no values
 */
public record DeadLetter(
        String id,
        TablePath table,
        String stage,
        String pluginType,
        String pluginName,
        String message,
        String exceptionClass,
        @Nullable List<Field> data,
        Instant time) {

    /** A column's value as text, or null for NULL. */
    public record Field(String column, @Nullable String value) {}
}
