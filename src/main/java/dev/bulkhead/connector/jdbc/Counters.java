package dev.bulkhead.connector.jdbc;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.TablePath;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets a table's identity columns and sequences past the values that are in use. */
final class Counters {
    private static final Pattern INCREMENT = Pattern.compile("INCREMENT BY (-?\\d+)");

    private final SinkContext sink;

    Counters(SinkContext sink) {
        this.sink = sink;
    }

    /** @param handedOut by column, the last value that the source's counter gave */
    void advance(Connection connection, TablePath table, Map<String, Long> handedOut) throws SQLException {
        for (Column column : sink.columns(connection, table)) {
            if (column.generator() instanceof Generator.Counter counter) {
                Matcher increment = INCREMENT.matcher(counter.options());
                long step = increment.find() ? Long.parseLong(increment.group(1)) : 1;
                Comparator<BigDecimal> order = step > 0 ? Comparator.naturalOrder() : Comparator.reverseOrder();
                List<BigDecimal> used = new ArrayList<>();
                Sql.query(
                        connection,
                        "SELECT " + (step > 0 ? "MAX(" : "MIN(") + sink.names().quote(column.name()) + ") FROM "
                                + sink.names().quote(table),
                        row -> Optional.ofNullable(row.getBigDecimal(1)).ifPresent(used::add));
                Optional.ofNullable(handedOut.get(column.name())).ifPresent(last -> used.add(new BigDecimal(last)));
                Optional<BigDecimal> furthest = used.stream().max(order);
                BigDecimal reached = new BigDecimal(counter.last().orElse(start(counter) - step));
                if (furthest.isPresent() && order.compare(furthest.get(), reached) > 0) {
                    restart(connection, table, column, counter, furthest.get().add(new BigDecimal(step)));
                }
            }
        }
    }

    private static long start(Generator.Counter counter) {
        Matcher start = Pattern.compile("START WITH (-?\\d+)").matcher(counter.options());
        return start.find() ? Long.parseLong(start.group(1)) : 1;
    }

    private void restart(
            Connection connection, TablePath table, Column column, Generator.Counter counter, BigDecimal next)
            throws SQLException {
        TablePath sequence = counter.sequence();
        String altered = sequence != null
                ? "ALTER SEQUENCE " + sink.names().quote(sequence)
                : sink.ddl().alter(table, column.name());
        sink.ddl().run(connection, altered + " RESTART WITH " + next.toBigInteger());
    }
}
