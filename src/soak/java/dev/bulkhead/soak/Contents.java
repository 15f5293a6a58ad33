package dev.bulkhead.soak;

import dev.bulkhead.testing.Unchecked;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A table's columns and its rows as a multiset, spelled the same whatever has held them. */
record Contents(Set<String> columns, Map<String, Integer> rows) {
    private static final int SHOWN = 3;
    private static final int WIDEST = 300;

    static Contents of(ResultSet result) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        Map<String, Integer> places = new TreeMap<>();
        for (int place = 1; place <= meta.getColumnCount(); place++) {
            places.put(meta.getColumnName(place), place);
        }
        Contents contents = withColumns(places.keySet());
        while (result.next()) {
            contents.add(column -> Unchecked.get(() -> value(result, places.get(column))));
        }
        return contents;
    }

    static Contents withColumns(Collection<String> names) {
        return new Contents(new TreeSet<>(names), new HashMap<>());
    }

    private static Object value(ResultSet result, int place) throws SQLException {
        return switch (result.getMetaData().getColumnType(place)) {
            case Types.TIMESTAMP -> result.getObject(place, LocalDateTime.class);
            case Types.DATE -> result.getObject(place, LocalDate.class);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> result.getBytes(place);
            default -> result.getObject(place);
        };
    }

    void add(Function<String, Object> row) {
        rows.merge(
                columns.stream()
                        .map(column -> column + "=" + spell(row.apply(column)))
                        .collect(Collectors.joining(" ")),
                1,
                Integer::sum);
    }

    private static String spell(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return spell(bytes);
        } else if (value instanceof byte[] bytes) {
            return "x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof String text) {
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
        }
        return Objects.toString(value, "NULL");
    }

    int size() {
        return rows.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** The first few ways in which the sink's contents differ from these. */
    List<String> differences(Contents sink) {
        if (!columns.equals(sink.columns)) {
            return List.of("the source has the columns " + columns + ", and the sink " + sink.columns);
        }
        Set<String> all = new TreeSet<>(rows.keySet());
        all.addAll(sink.rows.keySet());
        return all.stream()
                .filter(row -> !Objects.equals(rows.get(row), sink.rows.get(row)))
                .limit(SHOWN)
                .map(row -> rows.getOrDefault(row, 0) + " at the source, " + sink.rows.getOrDefault(row, 0)
                        + " at the sink: " + abridge(row))
                .toList();
    }

    private static String abridge(String row) {
        return row.length() <= WIDEST
                ? row
                : row.substring(0, WIDEST / 2) + "…" + row.substring(row.length() - WIDEST / 2);
    }
}
