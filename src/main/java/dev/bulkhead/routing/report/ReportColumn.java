package dev.bulkhead.routing.report;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.ReportTable;
import dev.bulkhead.routing.context.Beans;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.JdbcConstants;
import org.jspecify.annotations.Nullable;

/** A column of a table of the user's that camel-jdbc fills, and how a row gets its value. */
record ReportColumn<R>(String name, String type, Function<R, @Nullable Object> value) {

    static final int LONG_TEXT = 2000;

    /** A type that every database has. Longer texts are cut. */
    static <R> ReportColumn<R> text(String name, int size, Function<R, @Nullable String> value) {
        return new ReportColumn<>(name, "VARCHAR(" + size + ")", row -> {
            String text = value.apply(row);
            return text == null ? null : fit(text, size);
        });
    }

    static String fit(String text, int size) {
        return text.substring(0, Math.min(size, text.length())).replace('\0', ' ');
    }

    static <R> String definitions(List<ReportColumn<R>> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
    }

    /** Makes the exchange an insert of the row. */
    static <R> void insert(Exchange exchange, String table, List<ReportColumn<R>> columns, R row) {
        Map<String, Object> values = new LinkedHashMap<>();
        columns.forEach(column ->
                Optional.ofNullable(column.value().apply(row)).ifPresent(value -> values.put(column.name(), value)));
        exchange.getMessage().setHeader(JdbcConstants.JDBC_PARAMETERS, values);
        exchange.getMessage()
                .setBody("INSERT INTO " + table + " (" + String.join(", ", values.keySet()) + ") VALUES (:?"
                        + String.join(", :?", values.keySet()) + ")");
    }

    /** Why the exchange's statement failed. */
    static String failure(Exchange exchange, ReportTable table) {
        Exception error = Beans.caught(exchange);
        Exception cause =
                !(error instanceof SQLException) && error.getCause() instanceof Exception inner ? inner : error;
        return table.connector().diagnose(cause).message();
    }
}
