package dev.bulkhead.plugin;

import dev.bulkhead.model.Kind;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition on some of a reader's columns. Values are spelled as their {@link Kind} says, without escapes, and are
 * never NULL. The source compares them, so order is that of its types and collations: an enum's is that of its labels'
 * positions. Only {@link IsNull} is met by a NULL.
 */
public sealed interface RowFilter {

    /**
     * The rows that have one of these keys. Text has to be the very same, even where the collation is blind to case;
     * only the generic JDBC source leaves that to its database.
     */
    record KeyIn(List<String> columns, List<List<String>> keys) implements RowFilter {
        /** As many as every database takes in one statement. */
        public static final int MOST_KEYS = 1000;

        public KeyIn {
            if (keys.size() > MOST_KEYS) {
                throw new IllegalArgumentException(keys.size() + " keys in one filter; the limit is " + MOST_KEYS);
            }
            for (List<String> key : keys) {
                requirePaired(columns, key);
            }
        }

        @Override
        public Stream<String> concerned() {
            return columns.stream();
        }
    }

    /** The rows that come after these values, when sorted by these columns. */
    record Above(List<String> columns, List<String> values, boolean inclusive) implements RowFilter {
        public Above {
            requirePaired(columns, values);
        }

        @Override
        public Stream<String> concerned() {
            return columns.stream();
        }
    }

    /** The rows that come before these values, when sorted by these columns. */
    record Below(List<String> columns, List<String> values, boolean inclusive) implements RowFilter {
        public Below {
            requirePaired(columns, values);
        }

        @Override
        public Stream<String> concerned() {
            return columns.stream();
        }
    }

    /** The rows in which the column has no value. Outside a key, a MySQL zero date counts as none. */
    record IsNull(String column) implements RowFilter {
        @Override
        public Stream<String> concerned() {
            return Stream.of(column);
        }
    }

    /** The rows that meet either condition. */
    record Either(RowFilter first, RowFilter second) implements RowFilter {
        @Override
        public Stream<String> concerned() {
            return Stream.concat(first.concerned(), second.concerned());
        }
    }

    /** The columns that it looks at. */
    Stream<String> concerned();

    private static void requirePaired(List<String> columns, List<String> values) {
        if (columns.isEmpty() || columns.size() != values.size()) {
            throw new IllegalArgumentException(values.size() + " values for the columns " + columns);
        }
    }
}
