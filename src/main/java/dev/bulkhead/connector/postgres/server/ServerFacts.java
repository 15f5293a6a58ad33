package dev.bulkhead.connector.postgres.server;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.End;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;

/** Asks a server who it is and how many connections it has free. */
public final class ServerFacts {

    private static final String FACTS = """
            SELECT current_database() AS database, coalesce(current_schema(), 'public') AS schema,
                   pg_postmaster_start_time()::text AS started, pg_is_in_recovery() AS replica,
                   has_function_privilege('pg_control_system()', 'EXECUTE') AS identifiable, a.feeds, pg_database.oid,
                   least(current_setting('max_connections')::int - a.total
                           - CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END,
                         CASE WHEN rolconnlimit >= 0 AND NOT rolsuper THEN rolconnlimit - a.of_role END,
                         CASE WHEN datconnlimit >= 0 AND NOT rolsuper THEN datconnlimit - a.of_database END) AS free
            FROM pg_roles, pg_database,
                 (SELECT count(datid) AS total, count(datid) FILTER (WHERE usename = session_user) AS of_role,
                         count(*) FILTER (WHERE datname = current_database()) AS of_database,
                         EXISTS (SELECT FROM pg_stat_get_wal_senders()) AS feeds
                  FROM pg_stat_activity) a
            WHERE rolname = session_user AND datname = current_database()""";

    private ServerFacts() {}

    public static End.Server read(ConnectionPool pool, boolean source) throws SQLException {
        try (ConnectionPool.Lease lease = pool.take();
                Statement statement = Sql.plain(lease.connection());
                ResultSet row = statement.executeQuery(FACTS)) {
            row.next();
            String database = row.getString("database");
            String instance = "postgres started " + row.getString("started");
            Set<String> identities = new HashSet<>(Set.of(instance + " " + database));
            String system = row.getBoolean("identifiable")
                    ? Sql.strings(lease.connection(), "SELECT system_identifier FROM pg_control_system()")
                            .toString()
                    : "";
            // Writing to the primary of the replica that is being read is writing to the source.
            if (!system.isEmpty() && row.getBoolean(source ? "replica" : "feeds")) {
                identities.add("postgres system " + system + " " + database);
            }
            Set<String> lineage =
                    Set.of("postgres " + (system.isEmpty() ? database : system) + " " + row.getString("oid"));
            return new End.Server(
                    instance, identities, lineage, database, row.getString("schema"), row.getInt("free") + 1);
        }
    }
}
