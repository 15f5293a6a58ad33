package dev.bulkhead.connector.iceberg;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.Row;
import dev.bulkhead.model.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are to go, known by some of their values. They are looked for and deleted by position, which every engine reads,
 * which needs no partition to be known, and which can remove one of several equal rows.
 */
final class Erasure {
    /** The bounds of UUIDs and of floating-point numbers are not ordered alike by all writers. */
    private static final Set<Kind> ORDERED =
            Set.of(Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.VARCHAR, Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);

    private static final int MOST_GUIDES = 3;

    private final List<Types.NestedField> fields;
    private final boolean unique;
    private final Map<Row, Integer> wanted = new HashMap<>();
    private long weight;

    /** The values that are looked for in a column. Files and row groups without any of them are passed over. */
    private record Guide(Types.NestedField field, NavigableSet<Object> values) {
        NavigableSet<Object> within(DataFile file) {
            Optional<Object> lower = bound(file.lowerBounds());
            Optional<Object> upper = bound(file.upperBounds());
            return lower.isPresent() && upper.isPresent()
                    ? values.subSet(lower.get(), true, upper.get(), true)
                    : values;
        }

        private Optional<Object> bound(@Nullable Map<Integer, ByteBuffer> bounds) {
            return Optional.ofNullable(bounds)
                    .map(all -> all.get(field.fieldId()))
                    .map(bytes -> Conversions.fromByteBuffer(field.type(), bytes));
        }
    }

    /** @param unique whether a key removes all rows that have it, rather than one each time that it is added */
    Erasure(List<Types.NestedField> fields, boolean unique) {
        this.fields = fields;
        this.unique = unique;
    }

    void add(Row key) {
        if (wanted.merge(key, 1, Integer::sum) == 1) {
            weight += key.weight();
        }
    }

    long weight() {
        return weight;
    }

    /** The columns whose bounds it can use. */
    List<String> bounded() {
        return guiding().mapToObj(at -> fields.get(at).name()).toList();
    }

    private IntStream guiding() {
        return IntStream.range(0, fields.size())
                .filter(at -> ORDERED.contains(ColumnTypes.kind(fields.get(at).type())))
                .limit(MOST_GUIDES);
    }

    /** Deletes the rows that it finds in the table, and starts anew. */
    void applyTo(Contents contents) throws IOException {
        if (!wanted.isEmpty()) {
            applyTo(contents.pieces(bounded()));
        }
    }

    void applyTo(List<Piece> pieces) throws IOException {
        List<Guide> guides = pieces.isEmpty()
                ? List.of()
                : guiding().mapToObj(this::guide).flatMap(Optional::stream).toList();
        for (Piece piece : pieces) {
            if (!wanted.isEmpty()
                    && guides.stream()
                            .noneMatch(guide -> guide.within(piece.file()).isEmpty())) {
                search(piece, guides);
            }
        }
        wanted.clear();
        weight = 0;
    }

    private Optional<Guide> guide(int place) {
        Comparator<Object> order = Comparators.forType(fields.get(place).type().asPrimitiveType());
        NavigableSet<Object> values = new TreeSet<>(order);
        for (Row key : wanted.keySet()) {
            Object value = key.get(place);
            if (value == null) {
                return Optional.empty();
            }
            values.add(value);
        }
        return Optional.of(new Guide(fields.get(place), values));
    }

    private void search(Piece piece, List<Guide> guides) throws IOException {
        Expression filter = Expressions.alwaysTrue();
        for (Guide guide : guides) {
            if (!piece.isConstant(guide.field().fieldId())) {
                NavigableSet<Object> values = guide.within(piece.file());
                filter = Expressions.and(
                        filter,
                        Expressions.greaterThanOrEqual(guide.field().name(), values.first()),
                        Expressions.lessThanOrEqual(guide.field().name(), values.last()));
            }
        }
        List<Types.NestedField> columns = new ArrayList<>(fields);
        columns.add(Types.NestedField.from(MetadataColumns.ROW_POSITION)
                .withName("_bulkhead_position")
                .build());
        int[] places = IntStream.range(0, fields.size()).toArray();
        piece.scan(new Schema(columns), filter, row -> {
            Row key = row.pick(places);
            if (wanted.containsKey(key)
                    && piece.delete(Math.toIntExact((Long) requireNonNull(row.get(places.length))))
                    && !unique) {
                wanted.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
            }
        });
    }
}
