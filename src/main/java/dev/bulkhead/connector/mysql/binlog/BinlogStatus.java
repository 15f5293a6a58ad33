package dev.bulkhead.connector.mysql.binlog;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Asks a server where its binary log stands. */
public record BinlogStatus(Connection connection, ServerFacts facts) {

    /** The end of the log, and the databases that it is limited to or leaves out. */
    public record Head(FileOffset end, List<String> only, List<String> ignored) {

        public boolean logs(String database) {
            return only.isEmpty() ? !ignored.contains(database) : only.contains(database);
        }
    }

    public Head head() throws SQLException {
        List<Head> heads = new ArrayList<>();
        boolean renamed = !facts.mariaDb() && !facts.variable("version").matches("8\\.[01]\\..*");
        Sql.query(
                connection,
                renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS",
                row -> heads.add(new Head(
                        new FileOffset(row.getString(1), row.getLong(2)),
                        databases(Catalog.text(row, 3)),
                        databases(Catalog.text(row, 4)))));
        if (heads.isEmpty()) {
            throw Obstacles.noLog();
        }
        return heads.get(0);
    }

    private static List<String> databases(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    /** The end of each file that the server still has, oldest first. */
    List<FileOffset> files() throws SQLException {
        List<FileOffset> files = new ArrayList<>();
        Sql.query(connection, "SHOW BINARY LOGS", row -> files.add(new FileOffset(row.getString(1), row.getLong(2))));
        return files;
    }

    String global(String variable) throws SQLException {
        return String.join("", Sql.strings(connection, "SELECT @@GLOBAL." + variable));
    }

    /** What tells the server from its primary and its replicas. */
    public String server() throws SQLException {
        return global(facts.mariaDb() ? "server_id" : "server_uuid");
    }

    boolean hasGtids() throws SQLException {
        return facts.mariaDb() || global("gtid_mode").equals("ON");
    }

    /** The present, counted by GTIDs or else by its place. */
    public BinlogPosition now(boolean byGtids) throws SQLException {
        // The place is asked for first: it says which file the position still needs.
        FileOffset end = head().end();
        return new BinlogPosition(byGtids ? gtids() : end, new BinlogPosition.Witness(server(), end, 0));
    }

    public Reach reach(boolean byGtids) throws SQLException {
        return byGtids ? gtids() : head().end();
    }

    /** A reach that the log has had, as a position. */
    public BinlogPosition witness(Reach reach) throws SQLException {
        return new BinlogPosition(reach, new BinlogPosition.Witness(server(), head().end(), 0));
    }

    public long counter(String name) throws SQLException {
        List<Long> values = new ArrayList<>();
        Sql.query(connection, "SHOW GLOBAL STATUS LIKE '" + name + "'", row -> values.add(row.getLong(2)));
        return values.get(0);
    }

    public Reach gtids() throws SQLException {
        if (!facts.mariaDb()) {
            return GtidRanges.parse(global("gtid_executed"));
        }
        // Only the second says which server has written last in each domain.
        List<Reach> states = new ArrayList<>();
        Sql.query(
                connection,
                "SELECT @@GLOBAL.gtid_binlog_state, @@GLOBAL.gtid_binlog_pos",
                row -> states.add(DomainGtids.parse(row.getString(1))
                        .plus(DomainGtids.parse(row.getString(2)).gtids())));
        return states.get(0);
    }

    /** What the server has beyond its {@link #gtids}: MariaDB's as a replica, and MySQL's that are logged but not yet visible. */
    Reach gtidsInAnyState() throws SQLException {
        if (facts.mariaDb()) {
            return DomainGtids.parse(global("gtid_slave_pos"));
        }
        String owned = global("gtid_owned").replaceAll("#\\d+", "");
        String executed = global("gtid_executed");
        return GtidRanges.parse(owned + (owned.isEmpty() || executed.isEmpty() ? "" : ",") + executed);
    }

    /** MariaDB's GTIDs at a place, for which it reads the file up to there. Empty if no event starts there. */
    public Optional<DomainGtids> gtidsAt(FileOffset place) throws SQLException {
        String query = "SELECT BINLOG_GTID_POS(" + Syntax.hexLiteral(place.file()) + ", " + place.offset() + ")";
        return Sql.strings(connection, query).stream().findFirst().map(DomainGtids::parse);
    }

    /** Up to where the session's snapshot sees MariaDB's log; outside a transaction, up to where a new one would. */
    public FileOffset visible() throws SQLException {
        Map<String, String> values = new HashMap<>();
        Sql.query(
                connection,
                "SHOW STATUS LIKE 'binlog_snapshot_%'",
                row -> values.put(row.getString(1).toLowerCase(Locale.ROOT), row.getString(2)));
        return new FileOffset(
                requireNonNull(values.get("binlog_snapshot_file")),
                Long.parseLong(requireNonNull(values.get("binlog_snapshot_position"))));
    }

    /** How far this machine's clock is ahead of the server's. */
    public Duration clockLead() throws SQLException {
        BigDecimal seconds = new BigDecimal(
                Sql.strings(connection, "SELECT UNIX_TIMESTAMP(NOW(3))").get(0));
        return Duration.between(Instant.ofEpochMilli(seconds.movePointRight(3).longValue()), Instant.now());
    }
}
