package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Fanout;
import dev.bulkhead.connector.iceberg.data.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;

/** Applies changes in their order, and writes only what is left of them. It takes as many at a time as its memory holds. */
final class Fold {
    private final Contents contents;
    private final Path scratch;
    private final long budget;
    private final boolean unique;
    private final Erasure erasure;
    private final int[] places;
    private final Map<Row, List<Row>> fresh = new LinkedHashMap<>();
    private long weight;

    /**
     * Its rows have all of the table's columns.
     *
     * @param identity the columns by which rows are found
     * @param unique whether a row replaces any other with its identity
     */
    Fold(Contents contents, List<String> identity, boolean unique, Path scratch, long budget) {
        this.contents = contents;
        this.scratch = scratch;
        this.budget = budget;
        this.unique = unique;
        List<Types.NestedField> columns = contents.table().schema().columns();
        places = identity.stream()
                .mapToInt(columns.stream().map(Types.NestedField::name).toList()::indexOf)
                .toArray();
        erasure = new Erasure(Arrays.stream(places).mapToObj(columns::get).toList(), unique);
    }

    void put(Row row) throws IOException {
        Row key = row.pick(places);
        if (unique) {
            take(key);
            erasure.add(key);
        }
        fresh.computeIfAbsent(key, any -> new ArrayList<>(1)).add(row);
        weight += 2 * row.weight();
        flushIfFull();
    }

    /** Only the values of its identity matter. */
    void delete(Row row) throws IOException {
        Row key = row.pick(places);
        if (!take(key) || unique) {
            erasure.add(key);
        }
        flushIfFull();
    }

    /** Removes one of the rows that are not written yet. */
    private boolean take(Row key) {
        List<Row> alike = fresh.get(key);
        if (alike == null) {
            return false;
        }
        weight -= 2 * alike.remove(alike.size() - 1).weight();
        if (alike.isEmpty()) {
            fresh.remove(key);
        }
        return true;
    }

    void truncate() throws IOException {
        fresh.clear();
        weight = 0;
        erasure.applyTo(List.of());
        contents.clear();
    }

    private void flushIfFull() throws IOException {
        if (weight + erasure.weight() > budget) {
            flush();
        }
    }

    void flush() throws IOException {
        erasure.applyTo(contents);
        try (Fanout files = new Fanout(contents, scratch, Long.MAX_VALUE)) {
            for (List<Row> alike : fresh.values()) {
                for (Row row : alike) {
                    files.add(row);
                }
            }
            files.finish();
        }
        fresh.clear();
        weight = 0;
    }
}
