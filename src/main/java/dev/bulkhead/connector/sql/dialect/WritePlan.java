package dev.bulkhead.connector.sql.dialect;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RowWriter} is to do.
 *
 * @param columns in the order of the rows' values
 * @param key the columns that identify a row; empty if none do
 */
public record WritePlan(TablePath table, List<TargetColumn> columns, List<String> key, RowFormat format, Mode mode) {

    /** The hint for any row that a target refuses. */
    public static final String ROW_HINT = "Fix the row at the source, or the target's column or constraint";

    private static final int SHOWN_WITHOUT_KEY = 3;

    public enum Mode {
        INSERT,
        /**
         * Update the row with the same key, or insert. The target may have no index on the key. A row whose key only a
         * case-blind column takes for the same is refused.
         */
        UPSERT
    }

    public List<String> columnNames() {
        return columns.stream().map(TargetColumn::name).toList();
    }

    /** The refusal of the row at the cursor, naming its key and, if known, the column. */
    public Refusal refuse(RowCursor row, @Nullable String column, String reason, @Nullable Throwable cause) {
        return refuse(at -> row.isNull(at) ? "NULL" : row.text(at), column, reason, cause);
    }

    /** The same for a NULL that the column is known not to take. */
    public Refusal refuseNull(RowCursor row, String column, String reason) {
        return refuse(row, column, reason, null)
                .showing(Evidence.of(Cause.NULL_VALUE).in(column));
    }

    /** The refusal of a row whose values can be had by their position. */
    public Refusal refuse(
            IntFunction<String> values, @Nullable String column, String reason, @Nullable Throwable cause) {
        return new Refusal(Scope.ROW, locate(columnNames(), key, values, column) + ": " + reason, ROW_HINT, cause)
                .in(column);
    }

    /** Names a row by its key, or else by its first values. */
    public static String locate(
            List<String> names, List<String> key, IntFunction<String> values, @Nullable String column) {
        List<String> shown = key.isEmpty() || !names.containsAll(key)
                ? names.subList(0, Math.min(SHOWN_WITHOUT_KEY, names.size()))
                : key;
        String row = shown.stream()
                .map(name -> name + "=" + Excerpt.of(values.apply(names.indexOf(name))))
                .collect(joining(", "));
        return (column == null ? "" : "column " + column + " of ") + "the row with " + row;
    }

    /** The refusal of a row whose key a case-blind column would merge with another. */
    public static Refusal mergedKeys(String incoming, String present) {
        return new Refusal(
                Scope.ROW,
                "the target takes the key " + Excerpt.of(incoming) + " for the same as " + Excerpt.of(present)
                        + ", which it already holds",
                "Give the target's key a collation that tells them apart, or replace its rows with DROP_DATA");
    }
}
