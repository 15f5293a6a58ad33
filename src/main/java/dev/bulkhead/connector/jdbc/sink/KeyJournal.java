package dev.bulkhead.connector.jdbc.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The table in which a sink remembers its lifted foreign keys. It is there only while some are. */
final class KeyJournal {
    /** @param signature tells the key from its table's others, whatever its name */
    record Entry(TablePath child, String signature, String sql) {}

    private static final int WIDTH = 4000;

    private final Vendor vendor;
    private final Catalog catalog;
    private final Ddl ddl;
    private final TablePath path;
    private final String table;

    KeyJournal(Vendor vendor, Catalog catalog, Ddl ddl) {
        this.vendor = vendor;
        this.catalog = catalog;
        this.ddl = ddl;
        this.path = new TablePath(catalog.defaultSchema(), "_bulkhead_lifted_keys");
        this.table = catalog.names().quote(path);
    }

    private void provide(Connection connection) throws SQLException {
        try {
            String text = vendor.typeFor(DataType.sized(Kind.VARCHAR, WIDTH))
                    .orElseThrow()
                    .sql();
            ddl.run(
                    connection,
                    Stream.of("child_schema", "child_table", "signature", "restore_sql")
                            .map(column -> column + " " + text)
                            .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
        } catch (SQLException refused) {
            // Another process may have been quicker.
            connection.rollback();
            if (!catalog.exists(connection, path)) {
                throw refused;
            }
        }
    }

    /** Two processes may both add it. It is never removed for that, since the other one may have dropped the key. */
    void add(Connection connection, Entry entry) throws SQLException {
        if (!catalog.exists(connection, path)) {
            provide(connection);
        } else if (has(connection, entry)) {
            return;
        }
        change(
                connection,
                "INSERT INTO " + table + " VALUES (?, ?, ?, ?)",
                entry.child().schema(),
                entry.child().table(),
                entry.signature(),
                entry.sql());
    }

    private boolean has(Connection connection, Entry entry) throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement("SELECT signature FROM " + table + " WHERE restore_sql = ?")) {
            query.setString(1, entry.sql());
            try (ResultSet found = query.executeQuery()) {
                return found.next();
            }
        }
    }

    void remove(Connection connection, String sql) throws SQLException {
        change(connection, "DELETE FROM " + table + " WHERE restore_sql = ?", sql);
    }

    List<Entry> entries(Connection connection) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        if (catalog.exists(connection, path)) {
            Sql.query(
                    connection,
                    "SELECT * FROM " + table,
                    row -> entries.add(new Entry(
                            Catalog.path(row, "child_schema", "child_table"),
                            row.getString("signature"),
                            row.getString("restore_sql"))));
        }
        return entries;
    }

    void dropIfEmpty(Connection connection) throws SQLException {
        if (entries(connection).isEmpty()) {
            ddl.drop(connection, path);
        }
    }

    private static void change(Connection connection, String sql, String... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int at = 0; at < values.length; at++) {
                statement.setString(at + 1, values[at]);
            }
            statement.executeUpdate();
        }
        connection.commit();
    }
}
