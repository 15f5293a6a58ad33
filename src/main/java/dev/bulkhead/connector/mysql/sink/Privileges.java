package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;

/** Asks the server what the user may do by preparing a statement without running it, which also covers roles. */
final class Privileges {
    private Privileges() {}

    static void require(Connection connection, String statement) throws SQLException {
        Sql.execute(connection, "PREPARE bulkhead FROM " + Syntax.literal(statement));
        Sql.execute(connection, "DEALLOCATE PREPARE bulkhead");
    }

    static void requireCreateIn(Connection connection, String schema) throws SQLException {
        try {
            require(
                    connection,
                    "CREATE TABLE " + Syntax.NAMES.quote(new TablePath(schema, Syntax.INTERNAL))
                            + " (id int PRIMARY KEY)");
        } catch (SQLException refused) {
            if (refused.getErrorCode() != Errors.UNKNOWN_DATABASE) {
                throw refused;
            }
        }
    }

    static boolean mayCreateIn(Connection connection, String schema) throws SQLException {
        try {
            requireCreateIn(connection, schema);
            return true;
        } catch (SQLException refused) {
            if (Errors.isDenied(refused)) {
                return false;
            }
            throw refused;
        }
    }
}
