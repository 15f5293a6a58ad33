package dev.bulkhead.connector.postgres.server;

import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Scope;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Classifies PostgreSQL's errors by their SQLSTATE. */
public final class PgErrors {

    public static final String NO_PRIVILEGE = "42501";
    public static final String LOCKED = "55P03";

    private static final String SEE_THE_LOG = "The server's log may say more; mend the cause and run the job again";

    /** The server's source files that place rows and index entries on pages. */
    private static final Pattern STORAGE = Pattern.compile("^(nbt|gin|gist|spg|brin|hash|hio|indextuple)");

    private PgErrors() {}

    public static Diagnosis diagnose(Exception error) {
        String state = state(error);
        Scope scope = scope(state, server(error));
        return new Diagnosis(scope, state.equals(LOCKED), state.isEmpty() ? null : state, message(error), hint(state));
    }

    public static String state(Exception error) {
        return error instanceof SQLException sql && sql.getSQLState() != null ? sql.getSQLState() : "";
    }

    /** The first two characters of the SQLSTATE. */
    public static String family(Exception error) {
        return family(state(error));
    }

    public static Optional<ServerErrorMessage> server(Exception error) {
        return error instanceof PSQLException own ? Optional.ofNullable(own.getServerErrorMessage()) : Optional.empty();
    }

    /** The server's message and its detail, on one line. */
    public static String message(Exception error) {
        String text = server(error)
                .map(server -> server.getMessage() + (server.getDetail() == null ? "" : ". " + server.getDetail()))
                .orElse(error instanceof SQLException ? String.valueOf(error.getMessage()) : error.toString());
        return text.replace('\n', ' ');
    }

    /** A server that has answered and said no will say so again, unless it is starting, stopping or full. */
    static Scope loginScope(SQLException error) {
        return Set.of("28", "3D", "42").contains(family(error)) || state(error).equals("08004")
                ? Scope.FATAL
                : Scope.SHARED;
    }

    /** The message for a row that is named anyway. For a constraint on the row, the detail would only repeat all its values. */
    public static String aboutRow(SQLException error) {
        return server(error)
                .filter(any -> Set.of("23502", "23514").contains(state(error)))
                .map(ServerErrorMessage::getMessage)
                .orElseGet(() -> message(error));
    }

    static String loginHint(SQLException error) {
        return switch (state(error)) {
            case "28000", "28P01", "08004" -> "Check the user, the password and the server's pg_hba.conf";
            case "3D000" -> "Create the database, or correct its name in the URL";
            case "53300" -> "Lower parallelism or max_connections, or free some of the server's connections";
            case "42501" -> "Grant this user CONNECT on the database";
            default -> "Check that the server is up, and the host, port and TLS settings in the URL";
        };
    }

    private static Scope scope(String state, Optional<ServerErrorMessage> server) {
        return switch (state) {
            // Two sessions created a type or a sequence of one name at the same moment.
            case "23505" ->
                server.map(ServerErrorMessage::getSchema)
                                .filter("pg_catalog"::equals)
                                .isPresent()
                        ? Scope.TRANSIENT
                        : Scope.ROW;
            case "55P03", "55006", "40001", "40P01", "57P01", "57P02", "57P05", "57014", "25P03", "25P04" ->
                Scope.TRANSIENT;
            // A row or an index entry is too large. The same code serves for other limits.
            case "54000" ->
                server.map(ServerErrorMessage::getFile)
                                .filter(STORAGE.asPredicate())
                                .isPresent()
                        ? Scope.ROW
                        : Scope.TABLE;
            case "53100", "53200", "53300", "57P03", "57P04", "58030", "25006" -> Scope.SHARED;
            default ->
                switch (family(state)) {
                    case "08" -> Scope.TRANSIENT;
                    case "21", "22", "23", "44", "P0" -> Scope.ROW;
                    // A trigger may raise any code.
                    default ->
                        server.map(ServerErrorMessage::getRoutine)
                                        .filter("exec_stmt_raise"::equals)
                                        .isPresent()
                                ? Scope.ROW
                                : Scope.TABLE;
                };
        };
    }

    private static String hint(String state) {
        return switch (state) {
            case "55P03", "55006" ->
                "End the session that holds the lock (see pg_locks), or raise multi_table.lock_timeout";
            case "42501" ->
                "Grant this user the missing privilege; where row security hides rows, use the table's owner or a role with BYPASSRLS";
            case "23503" -> "Copy the table that the key refers to as well, or fix the row";
            case "42P01", "42703", "42601", "42883" ->
                "Check the names, and the table's where or query in the job file";
            case "42704" -> "Create the missing type at the sink, or give the column another with sink.types";
            case "42P07", "42710" ->
                "Drop or rename the object at the sink, or give the table another name with sink.table";
            case "2BP01" -> "Drop what depends on the target, or use DROP_DATA, which keeps it";
            case "53100" -> "Free some of the server's disk";
            case "53200" -> "Lower parallelism, or give the server more memory or a higher max_locks_per_transaction";
            case "25006" ->
                "Write to a primary server whose default_transaction_read_only is off, and keep writes out of queries";
            case "40001" -> "On a replica, turn hot_standby_feedback on or raise max_standby_streaming_delay";
            case "P0001" -> "A trigger or function raised this; fix the rows or the trigger";
            default ->
                switch (family(state)) {
                    case "08", "57" -> "Check the server and the network, then run the job again";
                    case "21", "22", "23" -> WritePlan.ROW_HINT;
                    default -> SEE_THE_LOG;
                };
        };
    }

    private static String family(String state) {
        return state.substring(0, Math.min(2, state.length()));
    }
}
