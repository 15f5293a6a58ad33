package dev.bulkhead.engine.verify;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A row that the target lacks, has in excess, or has with other values.
 *
 * @param key the row's key, or its first columns if it has none. Long values are shortened
 * @param columns those in which a {@link Sort#DIFFERENT} row differs
 * @param rows how many rows it stands for
 */
public record Difference(Sort sort, List<Value> key, List<String> columns, long rows) {

    public enum Sort {
        MISSING,
        EXTRA,
        DIFFERENT;

        /** The name that users see. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Value(String column, @Nullable String text) {

        @Override
        public String toString() {
            return column + "="
                    + (text == null ? "NULL" : text.matches("(?!NULL$)[\\p{L}\\p{N}_.:+@-]+") ? text : quoted(text));
        }

        private static String quoted(String text) {
            return "'" + text.replace("'", "''") + "'";
        }
    }

    /** The key as a person reads it. */
    public String keyText() {
        return key.stream().map(Value::toString).collect(joining(", "));
    }

    Difference censored(UnaryOperator<String> censor) {
        return new Difference(
                sort,
                key.stream()
                        .map(value ->
                                new Value(value.column(), value.text() == null ? null : censor.apply(value.text())))
                        .toList(),
                columns,
                rows);
    }
}
