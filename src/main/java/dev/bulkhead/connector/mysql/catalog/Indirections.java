package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;

/** Finds the views, functions and triggers by which a statement may change tables that it does not name. */
public final class Indirections {

    /** The catalog hides triggers and routines from a user without these. */
    private static final String SEES_ALL = """
            SELECT COUNT(DISTINCT privilege_type) = 2 FROM (
              SELECT grantee, privilege_type FROM information_schema.user_privileges
              UNION SELECT grantee, privilege_type FROM information_schema.schema_privileges WHERE table_schema = ?) own
            WHERE privilege_type IN ('TRIGGER', 'EXECUTE') AND REPLACE(grantee, '''', '') = CURRENT_USER()""";

    private static final String NAMES = """
            SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'VIEW'
            ;SELECT routine_name FROM information_schema.routines WHERE routine_schema = ?
            ;SELECT event_object_table FROM information_schema.triggers WHERE event_object_schema = ?""";

    private Indirections() {}

    /** Whether the catalog is sure to show the user all of a database's triggers and routines. */
    public static boolean areVisible(String database, Connection connection) throws SQLException {
        return Sql.strings(connection, SEES_ALL.replace("?", Syntax.literal(database)))
                .contains("1");
    }

    public static boolean mayBeAmong(Set<TablePath> names, String database, Connection connection) throws SQLException {
        if (!areVisible(database, connection)) {
            return true;
        }
        Set<String> found = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String query : NAMES.split(";", -1)) {
            found.addAll(Sql.strings(connection, query.replace("?", Syntax.literal(database))));
        }
        return names.stream().anyMatch(name -> found.contains(name.table()));
    }
}
