package dev.bulkhead.connector.sql;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.RowFilter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes row filters as conditions that an index can serve.
 *
 * @param comparesRows whether the database uses an index for {@code (a, b) > (1, 2)}
 */
public record FilterSql(TableSchema schema, Function<Column, Operand> operands, boolean comparesRows) {

    /** One side of an equation, and the place in a key of the other. */
    private record Probe(Operand operand, int place) {}

    /** All of these conditions that are not empty. */
    public static String all(String... conditions) {
        return Stream.of(conditions).filter(condition -> !condition.isEmpty()).collect(joining(" AND "));
    }

    /** The condition that all filters are met; empty if there are none. */
    public String of(List<RowFilter> filters) {
        return all(filters.stream().map(this::of).toArray(String[]::new));
    }

    private String of(RowFilter filter) {
        String condition;
        if (filter instanceof RowFilter.KeyIn in) {
            condition = among(operands(in.columns()), in.keys());
        } else if (filter instanceof RowFilter.Above above) {
            condition = beyond(above.columns(), above.values(), ">", above.inclusive());
        } else if (filter instanceof RowFilter.Below below) {
            condition = beyond(below.columns(), below.values(), "<", below.inclusive());
        } else if (filter instanceof RowFilter.Either either) {
            condition = of(either.first()) + " OR " + of(either.second());
        } else {
            condition = operand(((RowFilter.IsNull) filter).column()).isNull();
        }
        return "(" + condition + ")";
    }

    private List<Operand> operands(List<String> names) {
        return names.stream().map(this::operand).toList();
    }

    private Operand operand(String name) {
        return operands.apply(schema.require(name));
    }

    private static String among(List<Operand> columns, List<List<String>> wanted) {
        List<List<String>> keys = wanted.stream()
                .filter(key -> IntStream.range(0, key.size())
                        .allMatch(at -> columns.get(at).admits(key.get(at))))
                .toList();
        if (keys.isEmpty()) {
            return "1 = 0";
        }
        List<Probe> probes = IntStream.range(0, columns.size())
                .boxed()
                .flatMap(at -> Stream.concat(Stream.of(columns.get(at)), columns.get(at).exact().stream())
                        .map(operand -> new Probe(operand, at)))
                .toList();
        // Some databases use no index for alternatives, so the first column is listed as well.
        return columns.size() == 1
                ? probes.stream().map(probe -> listed(probe, keys)).collect(joining(" AND "))
                : listed(probes.get(0), keys) + " AND " + anyOf(probes, keys);
    }

    private static String listed(Probe probe, List<List<String>> keys) {
        return keys.stream()
                .map(key -> key.get(probe.place()))
                .distinct()
                .map(probe.operand()::value)
                .collect(joining(", ", probe.operand().sql() + " IN (", ")"));
    }

    /** Nested by halves, since a long chain overflows some parsers' stacks. */
    private static String anyOf(List<Probe> probes, List<List<String>> keys) {
        if (keys.size() == 1) {
            return probes.stream()
                    .map(probe -> equation(probe.operand(), keys.get(0).get(probe.place())))
                    .collect(joining(" AND ", "(", ")"));
        }
        int half = keys.size() / 2;
        return "(" + anyOf(probes, keys.subList(0, half)) + " OR " + anyOf(probes, keys.subList(half, keys.size()))
                + ")";
    }

    private static String equation(Operand column, String value) {
        return column.sql() + " = " + column.value(value);
    }

    private String beyond(List<String> names, List<String> values, String operator, boolean inclusive) {
        List<Operand> columns = operands(names);
        for (int at = 0; at < columns.size(); at++) {
            if (!columns.get(at).admits(values.get(at))) {
                throw Refusal.ofTable(
                        "column " + names.get(at) + " cannot be compared with " + Excerpt.of(values.get(at))
                                + ", which its type does not hold",
                        "Give the column a type that holds the value, or fix the row that has it");
            }
        }
        String last = inclusive ? operator + "=" : operator;
        if (!comparesRows) {
            return columnByColumn(columns, values, operator, last);
        }
        return columns.stream().map(Operand::sql).collect(joining(", ", "(", ") "))
                + last
                + IntStream.range(0, columns.size())
                        .mapToObj(at -> columns.get(at).value(values.get(at)))
                        .collect(joining(", ", " (", ")"));
    }

    private static String columnByColumn(List<Operand> columns, List<String> values, String operator, String last) {
        Operand first = columns.get(0);
        String value = values.get(0);
        int size = columns.size();
        if (size == 1) {
            return first.compare(last, value);
        }
        return first.compare(operator + "=", value) + " AND (" + first.compare(operator, value) + " OR ("
                + equation(first, value) + " AND "
                + columnByColumn(columns.subList(1, size), values.subList(1, size), operator, last) + "))";
    }
}
