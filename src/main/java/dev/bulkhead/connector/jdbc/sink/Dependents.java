package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Defaults;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Drops the constraints and indexes that keep a target's column from being dropped. CASCADE would take views along. */
record Dependents(SinkContext sink, Alterations ddl) {
    private static final String CONSTRAINTS = """
            SELECT U.CONSTRAINT_NAME FROM INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE U JOIN INFORMATION_SCHEMA.TABLE_CONSTRAINTS C
              ON C.CONSTRAINT_SCHEMA = U.CONSTRAINT_SCHEMA AND C.CONSTRAINT_NAME = U.CONSTRAINT_NAME AND C.TABLE_NAME = U.TABLE_NAME
            WHERE U.TABLE_SCHEMA = %s AND U.TABLE_NAME = %s AND U.COLUMN_NAME = %s ORDER BY C.CONSTRAINT_TYPE""";

    void drop(String column) throws SQLException {
        TablePath target = ddl.destination().target();
        List<String> constraints = new ArrayList<>();
        // Not every database has the standard's catalog.
        ddl.failureOf(connection -> constraints.addAll(Sql.strings(
                connection,
                CONSTRAINTS.formatted(
                        Defaults.quote(target.schema()), Defaults.quote(target.table()), Defaults.quote(column)))));
        for (String name : constraints) {
            ddl.attempt(sink.ddl().alter(target) + " DROP CONSTRAINT "
                    + sink.names().quote(name) + " RESTRICT");
        }
        for (Index index : sink.catalog().indexes(ddl.connection(), target, List.of(), List.of())) {
            if (index.columns().contains(column)) {
                ddl.attempt("DROP INDEX " + sink.names().quote(target.sibling(index.name())));
            }
        }
    }
}
