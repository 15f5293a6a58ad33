package dev.bulkhead.connector.mysql.server;

import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Scope;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the server's errors by their codes. */
public final class Errors {
    public static final int UNKNOWN_DATABASE = 1049;
    public static final int BINLOG_UNAVAILABLE = 1236;
    public static final int TABLE_DEFINITION_CHANGED = 1412;

    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143, 1227, 1370);
    private static final Set<Integer> REFUSED_LOGIN = Set.of(1044, 1045, UNKNOWN_DATABASE, 1130, 1698, 3159);
    private static final Pattern CONNECTION_ID = Pattern.compile("\\(conn=-?\\d+\\) ");

    /** Any error that kept a connection from being opened. */
    public static final class ConnectFailure extends SQLException {
        private static final long serialVersionUID = 1L;

        public ConnectFailure(SQLException cause) {
            super(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
        }
    }

    private record Verdict(Scope scope, String hint) {}

    private Errors() {}

    public static Diagnosis diagnose(Exception error) {
        for (Throwable cause : ErrorChain.of(error)) {
            if (cause instanceof SQLException sql) {
                Verdict verdict = judge(sql);
                return new Diagnosis(verdict.scope(), isLockWait(sql), sql.getSQLState(), message(sql), verdict.hint());
            }
        }
        return new Diagnosis(Scope.TABLE, false, null, message(error), "Look at the server's error log");
    }

    public static boolean isDenied(SQLException error) {
        return DENIED.contains(error.getErrorCode());
    }

    /** Whether a table or a column does not exist. */
    public static boolean isUnknownName(SQLException error) {
        return Set.of(UNKNOWN_DATABASE, 1054, 1146).contains(error.getErrorCode());
    }

    public static boolean isLockWait(SQLException error) {
        return error.getErrorCode() == 1205 || error.getErrorCode() == 3572;
    }

    /** Whether the statement itself is at fault, so that sending it again would end the same way. */
    public static boolean isPermanent(SQLException error) {
        Scope scope = judge(error).scope();
        return scope == Scope.ROW || scope == Scope.TABLE;
    }

    public static boolean concernsRow(SQLException error) {
        return judge(error).scope() == Scope.ROW;
    }

    /** One line, without the connection's id, so that equal causes read the same. */
    public static String message(Exception error) {
        String text = Objects.requireNonNullElse(error.getMessage(), error.toString());
        return CONNECTION_ID.matcher(text).replaceAll("").replaceAll("\\s*\\R\\s*", " ");
    }

    private static Verdict judge(SQLException error) {
        if (error instanceof ConnectFailure) {
            return new Verdict(
                    REFUSED_LOGIN.contains(error.getErrorCode()) ? Scope.FATAL : Scope.SHARED,
                    connectHint(error.getErrorCode()));
        }
        if (isLockWait(error)) {
            return new Verdict(
                    Scope.TRANSIENT,
                    "End the session that holds the lock (SHOW PROCESSLIST), or raise multi_table.lock_timeout");
        }
        if (isDenied(error)) {
            return table("Grant the user the privilege that the message names");
        }
        return switch (error.getErrorCode()) {
            case 1020, 1213 -> new Verdict(Scope.TRANSIENT, "Run the job when fewer sessions write to the table");
            case TABLE_DEFINITION_CHANGED -> new Verdict(Scope.TRANSIENT, "Run the job when the table is not altered");
            case 1317, 1927, 1969, 3024, 4031 ->
                new Verdict(Scope.TRANSIENT, "Find out what ends this user's statements or sessions");
            case BINLOG_UNAVAILABLE, 4052 ->
                new Verdict(
                        Scope.SHARED,
                        "See that no other job of this name follows the database, and look at the server's error log");
            case 1053 -> new Verdict(Scope.SHARED, "Run the job again when the server is back");
            case 1290, 1836 -> new Verdict(Scope.SHARED, "Point the sink at a server that accepts writes");
            case 3, 1021, 1114 -> new Verdict(Scope.SHARED, "Free disk space on the server");
            case 1226 -> new Verdict(Scope.SHARED, "Raise the user's resource limits");
            case UNKNOWN_DATABASE, 1146 -> table("Check the name: it is case-sensitive on most servers");
            case 1054, 1060, 1064 -> table("Correct the table's where, query, custom_sql or type override");
            case 1792 -> table("A where or query may only read");
            case 1059, 1103, 1166, 1300 -> table("Give it a name that MySQL allows, with sink.table or a query");
            case 1071, 1117, 1118, 1170 -> table("Override the widest columns' types, or leave some out with columns");
            case 1153, 1301 -> new Verdict(Scope.ROW, "Raise the server's max_allowed_packet");
            case 1173, 3750 -> table("This server wants a primary key on every table: create the target with one");
            case 1785 -> table("Convert the target to InnoDB, which a server with GTIDs needs for this");
            case 1197 -> table("Raise the server's max_binlog_cache_size");
            case 1265, 1364, 1366, 1644, 3819, 4025 -> row();
            default -> byState(error);
        };
    }

    private static Verdict byState(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        if (state.startsWith("08")) {
            return new Verdict(Scope.TRANSIENT, "Check the network and the server's error log");
        }
        return error instanceof SQLWarning || state.startsWith("22") || state.startsWith("23")
                ? row()
                : table("Look up MySQL error " + error.getErrorCode() + ", and at the server's error log");
    }

    private static String connectHint(int code) {
        return switch (code) {
            case 1045, 1130, 1698 ->
                "Check the user and password, and from which hosts and over what the user may log in";
            case 1044 -> "Grant the user privileges on the URL's database";
            case UNKNOWN_DATABASE -> "Create the database, or correct its name in the URL";
            case 1040, 1203, 1226 -> "Lower parallelism, or raise the server's or the user's connection limit";
            case 3159 -> "Add sslMode=verify-full to the URL";
            default ->
                "Check the URL's host, port and TLS settings (sslMode, serverSslCert), and that the server runs."
                        + " Without TLS, MySQL's default login needs allowPublicKeyRetrieval=true";
        };
    }

    private static Verdict table(String hint) {
        return new Verdict(Scope.TABLE, hint);
    }

    private static Verdict row() {
        return new Verdict(Scope.ROW, WritePlan.ROW_HINT);
    }
}
