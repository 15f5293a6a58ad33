package dev.bulkhead.model;

import org.jspecify.annotations.Nullable;

/** A table's state, and the rows that its target has durably received. */
public record TableStatus(
        TablePath table,
        TableState state,
        long rowsWritten,
        @Nullable TableFailure failure) {}
