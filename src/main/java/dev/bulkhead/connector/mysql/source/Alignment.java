package dev.bulkhead.connector.mysql.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starts several sessions' snapshots at one point in time: without a lock if the server can show that they agree. */
final class Alignment {
    static final String SAVEPOINT = "bulkhead";

    private static final int TRIES_WITHOUT_LOCK = 10;

    private final ServerFacts facts;
    private final Connection control;
    private final List<Connection> readers;
    private Optional<String> place = Optional.empty();

    Alignment(ServerFacts facts, Connection control, List<Connection> readers) {
        this.facts = facts;
        this.control = control;
        this.readers = readers;
    }

    static void start(Connection reader) throws SQLException {
        Sql.execute(reader, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        Sql.execute(reader, "SAVEPOINT " + SAVEPOINT);
    }

    /** Leaves every reader with a snapshot, and says whether they are the same. */
    boolean reach(Optional<List<TablePath>> tables) throws SQLException {
        if (provenWithoutLock()) {
            return true;
        }
        if (readers.size() == 1 || tables.filter(List::isEmpty).isPresent()) {
            startAll();
            return true;
        }
        if (tables.isPresent() && underTableLocks(tables.get())) {
            return true;
        }
        if (underLock("FLUSH TABLES WITH READ LOCK")) {
            return true;
        }
        startAll();
        return false;
    }

    /** Where in the binary log the snapshots were {@link #reach reached}, if that is known. It holds for all of the server's tables. */
    Optional<String> place() {
        return place;
    }

    private boolean provenWithoutLock() throws SQLException {
        boolean byGtid = facts.isOn("gtid_mode") && facts.isOn("log_bin");
        // What a replica applies moves its own binary log only if it logs that too.
        boolean replica = !facts.variable("gtid_slave_pos").isEmpty() || facts.isOn("wsrep_on");
        boolean byPosition = facts.mariaDb() && facts.isOn("log_bin") && (!replica || facts.isOn("log_slave_updates"));
        for (int tried = 0; (byGtid || byPosition) && tried < TRIES_WITHOUT_LOCK; tried++) {
            place = byGtid ? whileNothingCommits() : agreedPosition();
            if (place.isPresent()) {
                return true;
            }
        }
        return false;
    }

    private Optional<String> agreedPosition() throws SQLException {
        startAll();
        Set<List<String>> positions = new HashSet<>();
        for (Connection reader : readers) {
            List<String> position = new ArrayList<>();
            Sql.query(reader, "SHOW STATUS LIKE 'Binlog_snapshot_%'", row -> position.add(row.getString(2)));
            positions.add(position);
        }
        return positions.size() == 1 && !positions.contains(List.<String>of())
                ? Optional.of(
                        facts.server().instance() + " " + positions.iterator().next())
                : Optional.empty();
    }

    /** A transaction owns its GTID from before it becomes visible until it counts as executed. */
    private Optional<String> whileNothingCommits() throws SQLException {
        String executed = "SELECT @@GLOBAL.gtid_executed";
        List<String> before = Sql.strings(control, executed);
        startAll();
        boolean quiet = Sql.strings(control, "SELECT @@GLOBAL.gtid_owned").equals(List.of(""))
                && Sql.strings(control, executed).equals(before);
        return quiet ? Optional.of(before.toString()) : Optional.empty();
    }

    /** One table that is locked or forbidden would fail the whole statement, and cannot be read now anyway. */
    private boolean underTableLocks(List<TablePath> tables) throws SQLException {
        if (underLock(lockFor(tables))) {
            return true;
        }
        List<TablePath> readable = new ArrayList<>();
        for (TablePath table : tables) {
            if (succeeds("SELECT * FROM " + Syntax.NAMES.quote(table) + " LIMIT 0")) {
                readable.add(table);
            }
            control.rollback();
        }
        return !readable.isEmpty() && readable.size() < tables.size() && underLock(lockFor(readable));
    }

    private static String lockFor(List<TablePath> tables) {
        return tables.stream()
                .map(table -> Syntax.NAMES.quote(table) + " READ")
                .collect(joining(", ", "LOCK TABLES ", ""));
    }

    private boolean underLock(String lock) throws SQLException {
        Sql.execute(control, "SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1");
        try {
            boolean locked = succeeds(lock);
            if (locked) {
                startAll();
            }
            return locked;
        } finally {
            Sql.execute(control, "UNLOCK TABLES");
            control.rollback();
            Sql.execute(control, "SET lock_wait_timeout = " + facts.shortestLockWait());
        }
    }

    private boolean succeeds(String sql) throws SQLException {
        try {
            Sql.execute(control, sql);
            return true;
        } catch (SQLException refused) {
            if (control.isClosed()) {
                throw refused;
            }
            return false;
        }
    }

    private void startAll() throws SQLException {
        for (Connection reader : readers) {
            start(reader);
        }
    }
}
