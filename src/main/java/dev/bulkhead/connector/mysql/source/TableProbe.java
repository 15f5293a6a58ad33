package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks, under a table's metadata lock, whether it is still as it was described.
 *
 * @param from its quoted name
 */
record TableProbe(Connection connection, CatalogTable table, String from) {

    /** InnoDB itself notices a rewrite or a truncation, but not that an older table has taken this one's name. */
    boolean isAsInSnapshot() throws SQLException {
        try {
            Sql.execute(connection, "SELECT 1 FROM " + from + " USE INDEX () LIMIT 1");
        } catch (SQLException failure) {
            if (failure.getErrorCode() == Errors.TABLE_DEFINITION_CHANGED) {
                return false;
            }
            throw failure;
        }
        List<String> created = Sql.strings(
                connection,
                "SELECT create_time FROM information_schema.tables WHERE table_schema = "
                        + Syntax.hexLiteral(table.path().schema()) + " AND table_name = "
                        + Syntax.hexLiteral(table.path().table()));
        return created.isEmpty() || created.contains(table.storage().created());
    }

    /** The catalog hides the columns on which the user has no privilege, so that has to be asked in other ways. */
    boolean hasSameColumns() throws SQLException {
        List<String> names = new ArrayList<>();
        try (Statement statement = Sql.plain(connection)) {
            if (!table.isView()) {
                statement.execute("SHOW CREATE TABLE " + from);
            }
            try (ResultSet none = statement.executeQuery("SELECT * FROM " + from + " LIMIT 0")) {
                for (int at = 1; at <= none.getMetaData().getColumnCount(); at++) {
                    names.add(none.getMetaData().getColumnLabel(at));
                }
            }
        } catch (SQLException failure) {
            if (!Errors.isDenied(failure)) {
                throw failure;
            }
            throw new Refusal(
                    Scope.TABLE,
                    "the user may read single columns but not the whole table, so some may be hidden",
                    "Grant SELECT on the table, or name the readable ones in the table's columns",
                    failure);
        }
        return names.equals(table.columns().stream()
                .filter(column -> !column.isInvisible())
                .map(CatalogColumn::name)
                .toList());
    }
}
