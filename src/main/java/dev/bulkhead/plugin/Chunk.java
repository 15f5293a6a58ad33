package dev.bulkhead.plugin;

/**
 * A part of a table that can be read again.
 *
 * @param range which rows, in the source's own terms; empty for all
 * @param view the state of the source in which the range was cut
 */
public record Chunk(String range, String view) {

    public static final Chunk WHOLE = new Chunk("", "");
}
