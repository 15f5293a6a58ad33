package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.JointWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A table's statements for a transaction that it shares with other tables. */
record PgShare(TablePath table, Links.Passage passage, List<Order> orders) implements JointWriter.Share {
    /** A statement, and how many rows it has to meet at least. */
    record Order(String sql, int rows) {}

    /** A table that waits or is slow would hold up all the others. */
    private static final List<Order> IMPATIENCE = List.of(
            new Order("SET LOCAL lock_timeout = '20ms'", 0), new Order("SET LOCAL statement_timeout = '200ms'", 0));

    /** Many statements that are each just quick enough add up. The server's clock leaves its distance out. */
    private static final String BRISK = "SELECT WHERE clock_timestamp() - now() < interval '%s ms'";

    private static final int BRISK_MILLIS = 500;

    private static final String CANCELLED = "57014";

    /** The foreign keys that touch the tables, and 0 for whatever else may make a statement do more than it says. */
    private static final String ENTANGLEMENTS = """
            SELECT unnest(ARRAY(
                     SELECT CASE WHEN tgisinternal THEN tgconstraint ELSE 0 END FROM pg_trigger
                     WHERE tgrelid = target AND (tgconstrrelid <> 0 OR NOT tgisinternal)
                     UNION ALL SELECT 0 FROM pg_class WHERE oid = target AND (relhasrules OR relkind <> 'r')))
            FROM unnest(%s) target""";

    /** Runs all statements in one round trip, and fails unless they did what was presumed. */
    static void apply(Connection connection, List<PgShare> shares) throws SQLException {
        List<Order> orders = inOrder(shares);
        String tables =
                Pg.texts(shares.stream().map(share -> Pg.quote(share.table())).toList()) + "::regclass[]";
        StringJoiner script = new StringJoiner(";\n");
        orders.forEach(order -> script.add(order.sql()));
        script.add(BRISK.formatted(BRISK_MILLIS + orders.size()));
        script.add(ENTANGLEMENTS.formatted(tables));
        try (Statement statement = Sql.plain(connection)) {
            statement.execute(script.toString());
            for (Order order : orders) {
                require(statement.getUpdateCount() >= order.rows(), "a target lacks a row");
                statement.getMoreResults();
            }
            require(statement.getResultSet().next(), "a target is slow");
            statement.getMoreResults();
            try (ResultSet found = statement.getResultSet()) {
                while (found.next()) {
                    String key = found.getString(1);
                    require(
                            shares.stream()
                                    .allMatch(share -> share.passage().known().contains(key)),
                            "a target has a new foreign key, trigger or rule");
                }
            }
        } catch (SQLException failure) {
            require(!PgErrors.state(failure).equals(CANCELLED), "a target is slow");
            throw failure;
        }
    }

    private static List<Order> inOrder(List<PgShare> shares) {
        List<Order> orders = new ArrayList<>(IMPATIENCE);
        orders.add(new Order(
                shares.stream()
                        .map(share -> "ONLY " + Pg.quote(share.table()))
                        .collect(Collectors.joining(", ", "LOCK ", " IN ROW EXCLUSIVE MODE NOWAIT")),
                0));
        Map<Boolean, List<PgShare>> byRole = shares.stream()
                .collect(Collectors.partitioningBy(share -> share.passage().asReplica()));
        byRole.getOrDefault(false, List.of()).forEach(share -> orders.addAll(share.orders()));
        List<PgShare> replicas = byRole.getOrDefault(true, List.of());
        if (!replicas.isEmpty()) {
            orders.add(new Order(Links.REPLICA_ROLE, 0));
            replicas.forEach(share -> orders.addAll(share.orders()));
        }
        return orders;
    }

    private static void require(boolean presumed, String otherwise) {
        if (!presumed) {
            throw Refusal.ofTable(otherwise, "Write its changes in a transaction of their own");
        }
    }
}
