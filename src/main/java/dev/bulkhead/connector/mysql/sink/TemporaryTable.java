package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;

/** A table of one session beside a target. It is made anew for each use: deleted rows would stay in the way until the commit. */
record TemporaryTable(Connection connection, TablePath path, String engine) {
    /** MySQL may forbid temporary tables in a transaction that gets a GTID. */
    private static final int GTID_UNSAFE = 1787;

    /** With GTIDs, MySQL refuses a write to MyISAM in a transaction that has written to InnoDB. */
    TemporaryTable(Connection connection, CatalogTable target, String purpose) {
        this(
                connection,
                target.path().sibling(Syntax.INTERNAL + purpose),
                target.storage().engine().equals("MyISAM") ? "MyISAM" : "InnoDB");
    }

    String name() {
        return Syntax.NAMES.quote(path);
    }

    /** False if the user or the server does not allow it. */
    boolean create(String definitions) throws SQLException {
        try {
            require(definitions);
            return true;
        } catch (SQLException refused) {
            if (Errors.isDenied(refused) || refused.getErrorCode() == GTID_UNSAFE) {
                return false;
            }
            throw refused;
        }
    }

    void require(String definitions) throws SQLException {
        drop();
        Sql.execute(connection, "CREATE TEMPORARY TABLE " + name() + " (" + definitions + ") ENGINE = " + engine);
    }

    /** MariaDB looks the alias of a joined {@code DELETE} up in the session's database, so there has to be one. */
    void allowJoinedDelete() throws SQLException {
        String database = connection.getCatalog();
        connection.setCatalog(database == null ? path.schema() : database);
    }

    void drop() throws SQLException {
        Sql.execute(connection, "DROP TEMPORARY TABLE IF EXISTS " + name());
    }
}
