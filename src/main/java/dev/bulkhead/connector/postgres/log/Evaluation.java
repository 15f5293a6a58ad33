package dev.bulkhead.connector.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the source work out, for many logged rows in one query, whether they meet the table's condition, and what the generated
 * columns hold that the log omits.
 */
final class Evaluation {
    /** What was found for one row. {@code values} are those of {@link #computed}. */
    record Result(boolean selected, List<byte @Nullable []> values) {}

    private final int[] computed;
    private final int[] inputs;
    private final String select;
    private final List<StringBuilder> arrays = new ArrayList<>();
    private int rows;

    /** Empty if the log says it all. */
    static Optional<Evaluation> of(Shape shape, RowLayout layout) {
        Optional<String> where = shape.scan().selection().where();
        List<String> omitted = shape.omitted();
        if (where.isEmpty() && omitted.isEmpty()) {
            return Optional.empty();
        }
        Predicate<Column> asked = column -> asks(shape.scan().selection(), column.name());
        List<Column> computed = shape.columns().stream()
                .filter(column -> omitted.contains(column.name()))
                .filter(asked.or(column -> layout.columnNames().contains(column.name())))
                .toList();
        List<Column> inputs = shape.columns().stream()
                .filter(column -> !omitted.contains(column.name()))
                .filter(asked.or(column -> computed.stream().anyMatch(other -> mayUse(formula(other), column.name()))))
                .toList();
        return where.isEmpty() && computed.isEmpty()
                ? Optional.empty()
                : Optional.of(new Evaluation(shape, inputs, computed));
    }

    private Evaluation(Shape shape, List<Column> inputs, List<Column> computed) {
        this.inputs = shape.places(inputs.stream().map(Column::name).toList());
        this.computed = shape.places(computed.stream().map(Column::name).toList());
        inputs.forEach(column -> arrays.add(new StringBuilder()));
        Selection selection = shape.scan().selection();
        String given = IntStream.range(0, inputs.size())
                .mapToObj(at -> typed("_bulkhead_" + at, inputs.get(at)))
                .collect(joining(", "));
        String all = Stream.concat(Stream.of("*"), computed.stream().map(column -> typed(formula(column), column)))
                .collect(joining(", "));
        String results =
                computed.stream().map(column -> ", " + Pg.quote(column.name())).collect(joining());
        select = "SELECT CASE WHEN (\n" + selection.where().orElse("true") + "\n) THEN true ELSE false END" + results
                + " FROM (SELECT " + all + " FROM (SELECT " + given + ") given) AS "
                + Pg.quote(selection.path().table());
    }

    /** Whether the table's condition may read the column. */
    static boolean asks(Selection selection, String column) {
        return selection
                .where()
                .filter(sql -> mayUse(sql, column)
                        || mayUseWholeRow(sql, selection.path().table()))
                .isPresent();
    }

    /** Errs on the side of yes, which only costs sending a value. */
    private static boolean mayUse(String sql, String name) {
        return mentions(sql, name, "") || sql.toLowerCase(Locale.ROOT).contains("u&\"");
    }

    private static boolean mayUseWholeRow(String sql, String table) {
        return mentions(sql, table, "(?!\"?\\s*\\.\\s*[^*\\s])");
    }

    private static boolean mentions(String sql, String name, String unless) {
        return Pattern.compile(
                        "(?<!\\w)" + Pattern.quote(name.replace("\"", "\"\"")) + "(?!\\w)" + unless,
                        Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                .matcher(sql)
                .find();
    }

    private static String formula(Column column) {
        return ((Generator.Computed) requireNonNull(column.generator())).sql();
    }

    private static String typed(String sql, Column column) {
        return "(" + sql + ")::" + column.nativeType()
                + (column.collation() == null ? "" : " COLLATE " + column.collation()) + " AS "
                + Pg.quote(column.name());
    }

    /** Whether the row has all the values that it takes. */
    boolean accepts(RowImage row) {
        return row.knows(inputs);
    }

    void add(RowImage row) throws TableChangedException {
        for (int at = 0; at < inputs.length; at++) {
            int column = inputs[at];
            StringBuilder array = arrays.get(at).append(rows == 0 ? "" : ",");
            if (row.isNull(column)) {
                array.append("NULL");
            } else {
                row.requireCharacters(column);
                String value =
                        new String(row.array(column), row.start(column), row.end(column) - row.start(column), UTF_8);
                array.append('"')
                        .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"');
            }
        }
        rows++;
    }

    /** A result for each row that was added since the last call, in order. */
    Queue<Result> run(Lookups lookups) throws SQLException {
        Queue<Result> results = new ArrayDeque<>();
        if (rows == 0) {
            return results;
        }
        StringBuilder sql = new StringBuilder("SELECT result.* FROM ROWS FROM (generate_series(1, " + rows + ")");
        StringBuilder names = new StringBuilder("_bulkhead_row");
        for (int at = 0; at < inputs.length; at++) {
            sql.append(", unnest(")
                    .append(Pg.literal("{" + arrays.set(at, new StringBuilder()) + "}"))
                    .append("::text[])");
            names.append(", _bulkhead_").append(at);
        }
        rows = 0;
        sql.append(") AS _bulkhead (").append(names).append("), LATERAL (").append(select);
        lookups.query(sql.append(") result ORDER BY _bulkhead_row").toString(), row -> {
            List<byte @Nullable []> values = new ArrayList<>(computed.length);
            for (int at = 0; at < computed.length; at++) {
                String value = row.getString(at + 2);
                values.add(value == null ? null : value.getBytes(UTF_8));
            }
            results.add(new Result(row.getBoolean(1), values));
        });
        return results;
    }

    /** Gives the row its computed values, and says whether it is selected. */
    boolean complete(RowImage row, Result result) {
        for (int at = 0; at < computed.length; at++) {
            row.set(computed[at], result.values().get(at));
        }
        return result.selected();
    }
}
