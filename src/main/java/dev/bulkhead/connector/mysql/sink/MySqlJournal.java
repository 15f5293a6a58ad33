package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.FailPoints;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where a MySQL sink keeps its journal: in the database of its targets. */
record MySqlJournal(ServerFacts facts) implements JournalDialect {

    private static final Set<Integer> GONE_OR_NOT_OURS = Set.of(1094, 1095);

    @Override
    public String scope() {
        return facts.database();
    }

    @Override
    public List<TablePath> find(Connection connection) throws SQLException {
        List<TablePath> found = new ArrayList<>();
        for (String schema : Sql.strings(
                connection,
                "SELECT table_schema FROM information_schema.tables WHERE table_name = '" + TABLE + "' ORDER BY 1")) {
            TablePath table = new TablePath(schema, TABLE);
            String name = Syntax.NAMES.quote(table);
            if (succeeds(() -> {
                Privileges.require(connection, "REPLACE INTO " + name + " () VALUES ()");
                Privileges.require(connection, "UPDATE " + name + " SET writer = body");
            })) {
                found.add(table);
            }
        }
        return found;
    }

    @Override
    public boolean suits(TablePath journal, List<String> schemas) {
        return homes(schemas).contains(journal.schema());
    }

    @Override
    public Optional<TablePath> create(Connection connection, List<String> schemas) throws SQLException {
        for (String schema : homes(schemas)) {
            TablePath table = new TablePath(schema, TABLE);
            boolean created = succeeds(() -> {
                if (Sql.strings(
                                connection,
                                "SELECT 1 FROM information_schema.schemata WHERE schema_name = "
                                        + Syntax.literal(schema))
                        .isEmpty()) {
                    Sql.execute(connection, "CREATE DATABASE IF NOT EXISTS " + Syntax.NAMES.quote(schema));
                }
                Sql.execute(
                        connection,
                        "CREATE TABLE IF NOT EXISTS " + Syntax.NAMES.quote(table) + JournalDialect.columns("LONGTEXT")
                                + " ENGINE = InnoDB COLLATE = ascii_bin");
            });
            if (created && find(connection).contains(table)) {
                return Optional.of(table);
            }
        }
        return Optional.empty();
    }

    /** The URL's database comes last unless tables go there, since it may be the source's. */
    private List<String> homes(List<String> schemas) {
        String own = facts.database();
        return Stream.concat(
                        schemas.stream().sorted(Comparator.comparing(schema -> !schema.equals(own))), Stream.of(own))
                .filter(schema -> !schema.isEmpty())
                .distinct()
                .toList();
    }

    private static boolean succeeds(FailPoints.Work<SQLException> work) throws SQLException {
        try {
            work.run();
            return true;
        } catch (SQLException refused) {
            if (!Errors.isPermanent(refused)) {
                throw refused;
            }
            return false;
        }
    }

    @Override
    public Optional<String> shareLock() {
        return Optional.of("LOCK IN SHARE MODE");
    }

    @Override
    public Optional<Crew> crew(String job) {
        return facts.hasNamedLocks() ? Optional.of(new Seats("bulkhead " + Digest.of(job) + " ")) : Optional.empty();
    }

    /** Each session holds a lock that is named after the job and itself. */
    private record Seats(String prefix) implements Crew {
        @Override
        public void enlist(Connection connection) throws SQLException {
            Sql.execute(connection, "DO GET_LOCK(CONCAT('" + prefix + "', CONNECTION_ID()), 0)");
        }

        @Override
        public long number(Connection connection) throws SQLException {
            return connection.unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
        }

        @Override
        public List<Long> members(Connection connection) throws SQLException {

            // A user sees only the sessions that are its own, unless it administers them.
            return Sql.strings(
                            connection,
                            "SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND IS_USED_LOCK(CONCAT('"
                                    + prefix + "', id)) = id")
                    .stream()
                    .map(Long::valueOf)
                    .toList();
        }

        @Override
        public void dismiss(Connection connection, long member) throws SQLException {
            try {
                Sql.execute(connection, "KILL CONNECTION " + member);
            } catch (SQLException refused) {
                if (!GONE_OR_NOT_OURS.contains(refused.getErrorCode())) {
                    throw refused;
                }
            }
        }
    }
}
