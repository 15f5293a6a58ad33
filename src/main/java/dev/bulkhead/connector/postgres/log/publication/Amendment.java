package dev.bulkhead.connector.postgres.log.publication;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Adds tables to a publication and removes others, so that one which is locked holds up neither the rest nor its own writers. */
final class Amendment {
    /** A transaction can hold only so many locks. */
    static final int AT_ONCE = 50;

    /** For all waiting together. What is still locked after that is left to the next amendment. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** For each version, the first release that notices a table being published while a transaction writes to it. */
    private static final Map<Integer, Integer> MENDED =
            Map.of(12, Integer.MAX_VALUE, 13, 21, 14, 18, 15, 13, 16, 9, 17, 5);

    /** The locks that are in the way, and whether only autovacuum holds them, which gives way to whoever waits long enough. */
    private static final String LOCKED = """
            SELECT relation, bool_and(l.pid IS NOT NULL AND a.usesysid IS NULL)
            FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE locktype = 'relation' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND mode NOT IN ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock', 'SIReadLock')
            GROUP BY relation""";

    private static final String OUTWAIT_AUTOVACUUM = "SET LOCAL lock_timeout = '1500ms';";

    private final Errands errands;
    private final String publication;
    private final Map<Long, SQLException> failures = new HashMap<>();
    private long waitedNanos;
    private boolean needed;

    Amendment(Errands errands, String publication) {
        this.errands = errands;
        this.publication = publication;
    }

    /** Whether any was removed. */
    boolean remove(Map<Long, TablePath> tables) throws SQLException {
        return alter(tables, names -> "ALTER PUBLICATION " + publication + " DROP TABLE " + names);
    }

    /** Whether any was added. */
    boolean add(Map<Long, TablePath> tables) throws SQLException {
        // An older release may go on taking the table for unpublished, unless it is added at a moment without writers.
        boolean lock = !tables.isEmpty() && !errands.ask(Amendment::isMended);
        return alter(
                tables,
                names -> (lock ? "LOCK " + names + " IN SHARE MODE; " : "") + "ALTER PUBLICATION " + publication
                        + " ADD TABLE " + names);
    }

    /** Why a table was not added. */
    Exception failure(long oid) {
        return Objects.requireNonNullElseGet(
                failures.get(oid),
                () -> new SQLException("the table is locked, and so cannot be published yet", PgErrors.LOCKED));
    }

    /** Whether there was anything to add or remove. */
    boolean wasNeeded() {
        return needed;
    }

    /** Throws a failure that is the server's or the link's. */
    static void requireOwnToTable(SQLException failure) throws SQLException {
        if (PgErrors.diagnose(failure).scope().isShared() || Set.of("08", "57").contains(PgErrors.family(failure))) {
            throw failure;
        }
    }

    private static boolean isMended(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseMinorVersion() >= MENDED.getOrDefault(Pg.version(connection), 0);
    }

    private boolean alter(Map<Long, TablePath> tables, UnaryOperator<String> statement) throws SQLException {
        needed |= !tables.isEmpty();
        List<Long> untried = tables.keySet().stream()
                .filter(oid -> !failures.containsKey(oid))
                .toList();
        if (untried.isEmpty()) {
            return false;
        }
        Map<Long, Boolean> locked = errands.ask(Amendment::locked);
        Function<List<Long>, String> sql = oids -> statement.apply(oids.stream()
                .map(oid -> "ONLY " + Pg.quote(requireNonNull(tables.get(oid))))
                .collect(joining(", ")));
        List<Long> free =
                untried.stream().filter(oid -> !locked.containsKey(oid)).toList();
        boolean altered = false;
        for (int from = 0; from < free.size(); from += AT_ONCE) {
            altered |= run(free.subList(from, Math.min(free.size(), from + AT_ONCE)), sql);
        }
        for (long oid : untried) {
            Boolean vacuumed = locked.get(oid);
            if (vacuumed != null && waitedNanos < PATIENCE.toNanos()) {
                altered |= run(
                        List.of(oid),
                        sql.andThen(text -> vacuumed && !text.startsWith("LOCK") ? OUTWAIT_AUTOVACUUM + text : text));
            }
        }
        return altered;
    }

    private boolean run(List<Long> oids, Function<List<Long>, String> sql) throws SQLException {
        long started = System.nanoTime();
        try {
            errands.write(sql.apply(oids));
            return true;
        } catch (SQLException failure) {
            requireOwnToTable(failure);
            waitedNanos += System.nanoTime() - started;
            if (oids.size() == 1) {
                failures.put(oids.get(0), failure);
                return false;
            }
        }
        boolean altered = false;
        for (long oid : oids) {
            altered |= run(List.of(oid), sql);
        }
        return altered;
    }

    private static Map<Long, Boolean> locked(Connection connection) throws SQLException {
        Map<Long, Boolean> locked = new HashMap<>();
        Sql.query(connection, LOCKED, row -> locked.put(row.getLong(1), row.getBoolean(2)));
        return locked;
    }
}
