package dev.bulkhead.connector.jdbc.sink;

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
    private static final Pattern START = Pattern.compile("START WITH (-?\\d+)");
    private static final Pattern INCREMENT = Pattern.compile("INCREMENT BY (-?\\d+)");

    private final SinkContext sink;

    Counters(SinkContext sink) {
        this.sink = sink;
    }

    /** @param handedOut by column, the last value that the source's counter gave */
    void advance(Connection connection, TablePath table, Map<String, Long> handedOut) throws SQLException {
        connection.commit();
        // Tables may share a sequence, and the slower of two must not set it back.
        synchronized (sink.vendor().isH2() ? sink.ddl() : this) {
            for (Column column : sink.columns(connection, table)) {
                if (column.generator() instanceof Generator.Counter counter) {
                    advance(connection, table, column, counter, Optional.ofNullable(handedOut.get(column.name())));
                }
            }
        }
    }

    private void advance(
            Connection connection, TablePath table, Column column, Generator.Counter counter, Optional<Long> handedOut)
            throws SQLException {
        BigDecimal step = setting(INCREMENT, counter);
        boolean rises = step.signum() > 0;
        Comparator<BigDecimal> order = rises ? Comparator.naturalOrder() : Comparator.reverseOrder();
        List<BigDecimal> used = new ArrayList<>();
        handedOut.map(BigDecimal::valueOf).ifPresent(used::add);
        Sql.query(
                connection,
                "SELECT " + (rises ? "MAX(" : "MIN(") + sink.names().quote(column.name()) + ") FROM "
                        + sink.names().quote(table),
                row -> Optional.ofNullable(row.getBigDecimal(1)).ifPresent(used::add));
        BigDecimal next = counter.last().isPresent()
                ? BigDecimal.valueOf(counter.last().getAsLong()).add(step)
                : setting(START, counter);
        Optional<BigDecimal> furthest = used.stream().max(order);
        if (furthest.isPresent() && order.compare(furthest.get(), next) >= 0) {
            restart(connection, table, column, counter, furthest.get().add(step));
        }
    }

    private static BigDecimal setting(Pattern clause, Generator.Counter counter) {
        Matcher found = clause.matcher(counter.options());
        return found.find() ? new BigDecimal(found.group(1)) : BigDecimal.ONE;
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
