package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.PositionLostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the settings and missing privileges that keep a server's binary log from being followed. */
public final class Obstacles {

    private static final String VARIABLES = """
            SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image',
              'log_slave_updates', 'log_replica_updates', 'read_only', 'gtid_slave_pos', 'wsrep_on',
              'binlog_storage_engine')""";

    private final BinlogStatus status;
    private final Sessions sessions;
    private final boolean mariaDb;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Refusal> found = new ArrayList<>();

    private Obstacles(BinlogStatus status, Sessions sessions) {
        this.status = status;
        this.sessions = sessions;
        this.mariaDb = status.facts().mariaDb();
    }

    public static List<Refusal> of(BinlogStatus status, Sessions sessions) throws SQLException {
        return new Obstacles(status, sessions).find();
    }

    static Refusal noLog() {
        return new Refusal(
                Scope.FATAL,
                "the server keeps no binary log: log_bin is OFF",
                "Put log_bin = binlog and server_id = 1 in the server's configuration, and restart it. On RDS turn"
                        + " automated backups on; on Aurora set binlog_format = ROW in the cluster's parameter group and"
                        + " reboot; on Cloud SQL run: gcloud sql instances patch INSTANCE --enable-bin-log");
    }

    private List<Refusal> find() throws SQLException {
        for (String query : List.of(VARIABLES, "SHOW GLOBAL STATUS LIKE 'Slaves_running'")) {
            Sql.query(status.connection(), query, row -> variables.put(row.getString(1), Catalog.text(row, 2)));
        }
        boolean logs = value("log_bin").equals("ON");
        if (!logs) {
            found.add(noLog());
        }
        require("binlog_format", "ROW");
        require("binlog_row_image", "FULL");
        if (!value("binlog_storage_engine").isEmpty()) {
            add("the server keeps its binary log in a storage engine", "Remove binlog_storage_engine, and restart it");
        } else {
            requirePrivileges(logs);
        }
        String updates = variables.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
        if (!value(updates).equals("ON") && isReplica()) {
            add(
                    "the server is a replica, and its binary log lacks what it replicates: " + updates + " is OFF",
                    "Put " + updates + " = ON in the server's configuration and restart it, or follow its primary");
        }
        return found;
    }

    private String value(String variable) {
        return variables.getOrDefault(variable, "");
    }

    private void require(String variable, String wanted) {
        if (!value(variable).equals(wanted)) {
            add(
                    variable + " is " + value(variable) + ", and has to be " + wanted,
                    "Run: SET " + (mariaDb ? "GLOBAL " : "PERSIST ") + variable + " = '" + wanted + "'; "
                            + (mariaDb ? "put it in the server's configuration too, " : "")
                            + "and have the writers reconnect. On RDS and Aurora set it in the parameter group, on"
                            + " Cloud SQL as a database flag");
        }
    }

    /** Also without a log, since the server looks at the privileges first, and a restart is better planned once. */
    private void requirePrivileges(boolean logs) throws SQLException {
        FileOffset end = new FileOffset("", FileOffset.FIRST);
        try {
            end = status.head().end();
        } catch (SQLException refused) {
            lacks(refused, mariaDb ? "BINLOG MONITOR" : "REPLICATION CLIENT", "ask where the binary log ends");
        } catch (Refusal noLog) {
            if (logs) {
                throw noLog;
            }
        }
        try {
            new Continuity(status, sessions).offer(new FileOffset(end.file(), FileOffset.FIRST));
        } catch (SQLException refused) {
            lacks(refused, "REPLICATION SLAVE", "read the binary log");
        } catch (PositionLostException unserved) {
            if (logs) {
                add(Errors.message(unserved), "See that the server's server_id is not 0, and look at its error log");
            }
        } catch (Refusal refusal) {
            found.add(refusal);
        }
    }

    private void lacks(SQLException refused, String privilege, String purpose) throws SQLException {
        if (refused instanceof Errors.ConnectFailure || (!Errors.isDenied(refused) && refused.getErrorCode() != 1045)) {
            throw refused;
        }
        add(
                "the user may not " + purpose + ": it lacks " + privilege,
                "Run: GRANT " + privilege + " ON *.* TO " + account(status.connection()));
    }

    /** The connection's account, as a {@code GRANT} names it. */
    public static String account(Connection connection) throws SQLException {
        String account = Sql.strings(connection, "SELECT CURRENT_USER()").get(0);
        int at = account.lastIndexOf('@');
        return Syntax.literal(account.substring(0, at)) + "@" + Syntax.literal(account.substring(at + 1));
    }

    private boolean isReplica() throws SQLException {
        if (mariaDb) {
            return !value("Slaves_running").matches("0?")
                    || value("wsrep_on").equals("ON")
                    || (!value("read_only").equals("OFF")
                            && !value("gtid_slave_pos").isEmpty());
        }
        boolean renamed = variables.containsKey("log_replica_updates");
        try {
            return !Sql.strings(status.connection(), renamed ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS")
                    .isEmpty();
        } catch (SQLException refused) {
            if (Errors.isDenied(refused)) {
                return false;
            }
            throw refused;
        }
    }

    private void add(String message, String hint) {
        found.add(new Refusal(Scope.FATAL, message, hint));
    }
}
