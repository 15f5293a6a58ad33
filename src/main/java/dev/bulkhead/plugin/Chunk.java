package dev.bulkhead.plugin;

import java.util.List;

/**
 * A part of a table that can be read again.
 *
 * @param range which rows, in the source's own terms; empty for all
 * @param view the state of the source in which the range was cut
 * @param filters what the range's rows have to meet besides
 */
public record Chunk(String range, String view, List<RowFilter> filters) {
    public static final Chunk WHOLE = new Chunk("", "");

    /** The view of a chunk that need not fit together with others. */
    public static final String ANY_VIEW = "any";

    public Chunk(String range, String view) {
        this(range, view, List.of());
    }

    /** Whether it is one of several, which fit together only in its view. */
    public boolean isPart() {
        return !range.isEmpty() && !view.equals(ANY_VIEW);
    }
}
