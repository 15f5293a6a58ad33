package dev.bulkhead.model;

/**
 * How the rows of a {@link Batch} are encoded. A connector may name a format of its own for use between its ends.
 *
 * @param opaque false if it differs from {@link #TEXT} only in how values are spelled, so that a {@link RowCursor} reads it
 */
public record RowFormat(String name, boolean opaque) {

    /**
     * The format that every connector reads and writes: UTF-8, a line per row, a tab between values, {@code \N} for
     * NULL, and a backslash before a backslash and in the escapes {@code \t \n \r \b \f \v}. {@link Kind} says how each
     * value is spelled. It is what PostgreSQL's {@code COPY} speaks, and nearly what {@code LOAD DATA} does.
     */
    public static final RowFormat TEXT = new RowFormat("text", false);
}
