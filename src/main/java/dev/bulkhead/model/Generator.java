package dev.bulkhead.model;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a column gets its value when an insert gives none. Any {@code sql} is in the source's own dialect. */
public sealed interface Generator {

    /** A default that any system can state: {@code text} is spelled as its column's {@link Kind} prescribes. */
    record Constant(String text, String sql) implements Generator {}

    /** The current date or time, whichever the column holds. */
    record Now(String sql) implements Generator {}

    /** A default that only a server of the source's kind understands. */
    record Expression(String sql) implements Generator {}

    /** A column computed from the others. Where a target cannot compute it, its values are copied. */
    record Computed(String sql, boolean stored) implements Generator {}

    /**
     * An identity, serial or auto-increment column.
     *
     * @param sequence the sequence behind it, in systems that have them
     * @param options that sequence's settings, in the source's dialect
     * @param last the last value handed out, if any was and it can be read
     */
    record Counter(Style style, @Nullable TablePath sequence, String options, OptionalLong last) implements Generator {

        public enum Style {
            IDENTITY_ALWAYS,
            IDENTITY_BY_DEFAULT,
            OWNED_SEQUENCE,
            SHARED_SEQUENCE
        }

        public boolean isIdentity() {
            return style == Style.IDENTITY_ALWAYS || style == Style.IDENTITY_BY_DEFAULT;
        }

        public static Counter autoIncrement(OptionalLong last) {
            return new Counter(Style.IDENTITY_BY_DEFAULT, null, "", last);
        }
    }
}
