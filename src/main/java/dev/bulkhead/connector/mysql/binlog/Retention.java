package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** A server discards its binary log by age, whether or not a job has read it. */
public final class Retention {

    private static final Duration ENOUGH = Duration.ofDays(1);
    private static final String OF_RDS =
            "SELECT COALESCE(value, 0) FROM mysql.rds_configuration WHERE name = 'binlog retention hours'";
    private static final String ON_RDS = "CALL mysql.rds_set_configuration('binlog retention hours', 72)";
    private static final String RISK = ". A job that is stopped for longer has to copy every table afresh. Run: ";

    private Retention() {}

    public static void warnIfShort(BinlogStatus status, Warnings warnings) throws SQLException {
        List<String> hours = hoursOnRds(status);
        if (!hours.isEmpty()) {
            if (Long.parseLong(hours.get(0)) < ENOUGH.toHours()) {
                warnings.warn("The server's binlog retention hours is " + hours.get(0) + RISK + ON_RDS);
            }
        } else if (status.global("basedir").startsWith("/rdsdbbin/")) {
            warnings.warn("RDS and Aurora may discard the binlog within minutes unless binlog retention hours is set,"
                    + " which the user may not read in mysql.rds_configuration" + RISK + ON_RDS);
        } else {
            long seconds = Long.parseLong(status.global("binlog_expire_logs_seconds"));
            if (seconds > 0 && seconds < ENOUGH.toSeconds()) {
                warnings.warn("The server's binlog_expire_logs_seconds is " + seconds + RISK + "SET "
                        + (status.facts().mariaDb() ? "GLOBAL" : "PERSIST") + " binlog_expire_logs_seconds = 259200");
            }
        }
    }

    /** Empty if the server has no such table, or the user may not read it. */
    private static List<String> hoursOnRds(BinlogStatus status) throws SQLException {
        try {
            return Sql.strings(status.connection(), OF_RDS);
        } catch (SQLException refused) {
            if (Errors.isPermanent(refused)) {
                return List.of();
            }
            throw refused;
        }
    }
}
