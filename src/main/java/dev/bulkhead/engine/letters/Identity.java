package dev.bulkhead.engine.letters;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Digest;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TableSchema;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a source row in a later read without keeping its values: by its key, or else by all of them.
 *
 * @param columns those of the layout
 * @param key those that count
 */
record Identity(List<String> columns, List<String> key, List<Integer> positions, boolean keyed) {

    static Identity of(TableSchema table, RowLayout layout) {
        List<String> columns = layout.columnNames();
        boolean keyed = !table.key().isEmpty() && columns.containsAll(table.key());
        List<String> key = keyed ? table.key() : columns;
        return new Identity(columns, key, key.stream().map(columns::indexOf).toList(), keyed);
    }

    String of(RowValues row) {
        return digest(row.values()::get);
    }

    String of(RowCursor row) {
        return digest(at -> row.isNull(at) ? null : row.text(at));
    }

    /** One digest for the target's version of a row, from those of its values in some of the columns. */
    String version(List<String> held, List<String> ofColumns) {
        return Digest.of(
                ofColumns.stream().map(name -> held.get(columns.indexOf(name))).collect(joining(",")));
    }

    private String digest(IntFunction<@Nullable String> values) {
        StringBuilder all = new StringBuilder();
        for (int at : positions) {
            String value = values.apply(at);
            all.append(value == null ? "-" : value.length() + ":" + value);
        }
        return Digest.of(all.toString());
    }
}
