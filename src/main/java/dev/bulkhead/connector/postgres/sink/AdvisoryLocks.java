package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Digest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Locks on names, by which processes take turns at what is not in the catalog yet. They last until the transaction ends. */
final class AdvisoryLocks {
    private AdvisoryLocks() {}

    static long key(String name) {
        return Long.parseLong(Digest.of("bulkhead " + name).substring(0, 15), 16);
    }

    /** Waits longer than for a table, since the holder's own waits are short. */
    static void await(Connection connection, String name) throws SQLException {
        String usual = Sql.strings(connection, "SHOW lock_timeout").get(0);
        Sql.execute(
                connection,
                "SET LOCAL lock_timeout = '30s'; SELECT pg_advisory_xact_lock(" + key(name)
                        + "); SET LOCAL lock_timeout = " + Pg.literal(usual));
    }

    /** Takes those that are free, and returns the others. */
    static List<String> busy(Connection connection, List<String> names) throws SQLException {
        String keys = names.stream().map(name -> Long.toString(key(name))).collect(joining(","));
        return Sql.strings(
                connection,
                "SELECT name FROM unnest(" + Pg.texts(names) + ", '{" + keys
                        + "}'::int8[]) wanted (name, key) WHERE NOT pg_try_advisory_xact_lock(key)");
    }
}
