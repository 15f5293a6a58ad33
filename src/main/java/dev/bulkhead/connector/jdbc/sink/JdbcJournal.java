package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.SqlType;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The journal in standard SQL, which has neither shared row locks nor a way to end a session. */
record JdbcJournal(SinkContext sink) implements JournalDialect {
    @Override
    public List<TablePath> find(Connection connection) throws SQLException {
        List<TablePath> found = new ArrayList<>();
        for (TablePath table : sink.catalog().named(connection, TABLE)) {
            try {
                Sql.execute(connection, "UPDATE " + sink.names().quote(table) + " SET seq = seq WHERE 1 = 0");
                found.add(table);
            } catch (SQLException refused) {
                rethrowIfPassing(refused);
            }
            connection.rollback();
        }
        return found;
    }

    @Override
    public Optional<TablePath> create(Connection connection, List<String> schemas) throws SQLException {
        Optional<SqlType> text = sink.vendor().typeFor(DataType.of(Kind.VARCHAR));
        String home = sink.catalog().defaultSchema();
        for (String schema : Stream.concat(Stream.of(sink.vendor().isH2() ? OWN_SCHEMA : home, home), schemas.stream())
                .distinct()
                .toList()) {
            TablePath table = new TablePath(schema, TABLE);
            try {
                sink.ddl().ensureSchema(connection, schema);
                sink.ddl()
                        .run(
                                connection,
                                "CREATE TABLE " + sink.names().quote(table)
                                        + JournalDialect.columns(
                                                text.map(SqlType::sql).orElse("CLOB")));
                return Optional.of(table);
            } catch (SQLException refused) {
                rethrowIfPassing(refused);
            }
        }
        // Another job may have been quicker.
        return find(connection).stream().findFirst();
    }

    private static void rethrowIfPassing(SQLException refused) throws SQLException {
        if (Errors.mayPass(refused)) {
            throw refused;
        }
    }

    @Override
    public Optional<String> shareLock() {
        return Optional.empty();
    }

    @Override
    public Optional<Crew> crew(String job) {
        return Optional.empty();
    }
}
