package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGConnection;

/** Where a PostgreSQL sink keeps its journal: in a schema of its own if the user may have one, else beside the targets. */
final class PgJournal implements JournalDialect {

    private static final String USABLE = """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relname >= '%1$s' AND relname < '%1$s~' AND relkind = 'r' AND has_schema_privilege(n.oid, 'USAGE')
            AND (SELECT bool_and(has_table_privilege(c.oid, p)) FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p)
            ORDER BY pg_get_userbyid(relowner) <> current_user, 1, 2""".formatted(TABLE);

    @Override
    public List<TablePath> find(Connection connection) throws SQLException {
        List<TablePath> found = new ArrayList<>();
        Sql.query(connection, USABLE, row -> found.add(new TablePath(row.getString(1), row.getString(2))));
        return found;
    }

    @Override
    public Optional<TablePath> create(Connection connection, List<String> schemas) throws SQLException {
        // Two jobs that start together would otherwise both create it.
        Sql.execute(connection, "SELECT pg_advisory_xact_lock(" + AdvisoryLocks.key(TABLE) + ")");
        Optional<TablePath> meanwhile = find(connection).stream().findFirst();
        if (meanwhile.isPresent()) {
            return meanwhile;
        }
        Set<String> candidates = new LinkedHashSet<>(List.of(OWN_SCHEMA));
        candidates.addAll(schemas);
        candidates.addAll(Sql.strings(connection, "SELECT current_schema()"));
        // Another role's journal may hold the plain name.
        String ofRole = TABLE + "_"
                + Digest.of(Sql.strings(connection, "SELECT current_user").get(0))
                        .substring(0, 8);
        for (String schema : candidates) {
            boolean missing = Sql.strings(
                            connection, "SELECT 1 FROM pg_namespace WHERE nspname = " + Pg.literal(schema))
                    .isEmpty();
            for (String name : List.of(TABLE, ofRole)) {
                TablePath table = new TablePath(schema, name);
                if (created(
                        connection,
                        (missing ? "CREATE SCHEMA " + Pg.quote(schema) + "; " : "") + "CREATE TABLE " + Pg.quote(table)
                                + JournalDialect.columns("text"))) {
                    connection.commit();
                    return Optional.of(table);
                }
            }
        }
        return Optional.empty();
    }

    private static boolean created(Connection connection, String sql) throws SQLException {
        Sql.execute(connection, "SAVEPOINT journal");
        try {
            Sql.execute(connection, sql);
            return true;
        } catch (SQLException refused) {
            if (PgErrors.diagnose(refused).scope() != Scope.TABLE) {
                throw refused;
            }
            Sql.execute(connection, "ROLLBACK TO journal");
            return false;
        }
    }

    @Override
    public Optional<String> shareLock() {
        return Optional.of("FOR SHARE");
    }

    @Override
    public boolean locksInSubqueries() {
        return true;
    }

    @Override
    public String parameter(int number) {
        return "$" + number;
    }

    /** Planning it would cost more than running it. The driver cannot prepare it, since it sends simple queries. */
    @Override
    public void keepPlanned(Connection connection, Routine routine) throws SQLException {
        Sql.execute(
                connection,
                "PREPARE " + routine.name() + " (" + String.join(", ", routine.types()) + ") AS " + routine.sql());
    }

    @Override
    public String planned(Routine routine) {
        return routine.types().stream()
                .map(type -> "?")
                .collect(joining(", ", "EXECUTE " + routine.name() + " (", ")"));
    }

    @Override
    public Optional<Crew> crew(String job) {
        return Optional.of(new LockHolders(AdvisoryLocks.key(job)));
    }

    /** The sessions share an advisory lock, which keeps nobody out and shows in {@code pg_locks}. */
    private record LockHolders(long key) implements Crew {
        @Override
        public void enlist(Connection connection) throws SQLException {
            Sql.execute(connection, "SELECT pg_advisory_lock_shared(" + key + ")");
        }

        @Override
        public long number(Connection connection) throws SQLException {
            return connection.unwrap(PGConnection.class).getBackendPID();
        }

        @Override
        public List<Long> members(Connection connection) throws SQLException {
            return Sql.strings(connection, """
                    SELECT pid FROM pg_locks l JOIN pg_stat_activity a USING (pid) JOIN pg_roles r ON r.oid = a.usesysid
                    WHERE locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = %s AND objsubid = 1
                    AND datname = current_database() AND pid <> pg_backend_pid()
                    AND (SELECT bool_and(has_function_privilege(oid, 'EXECUTE')) FROM pg_proc WHERE proname = 'pg_terminate_backend')
                    AND (pg_has_role(r.oid, 'USAGE') OR pg_has_role('pg_signal_backend', 'USAGE'))
                    AND (NOT r.rolsuper OR current_setting('is_superuser')::boolean)""".formatted(key)).stream()
                    .map(Long::valueOf)
                    .toList();
        }

        @Override
        public void dismiss(Connection connection, long member) throws SQLException {
            Sql.execute(connection, "SELECT pg_terminate_backend(" + member + ")");
        }
    }
}
