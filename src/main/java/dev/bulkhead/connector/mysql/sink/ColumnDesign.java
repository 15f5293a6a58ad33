package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;

/**
 * A column of a table that is to be created.
 *
 * @param typeSql its type, with the collation and any formula
 * @param defaultClause empty if it gets none
 */
record ColumnDesign(Column source, TargetColumn target, String typeSql, String defaultClause) {
    String definition(boolean notNull, boolean withDefault) {
        return Syntax.NAMES.quote(target.name()) + " " + typeSql
                + (target.computed() ? "" : notNull ? " NOT NULL" : " NULL")
                + (withDefault && !defaultClause.isEmpty() ? " " + defaultClause : "");
    }
}
