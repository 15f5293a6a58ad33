package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.MySqlRowHash;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.SQLException;

/** Loads the rows into a temporary table, and deletes their likes in one statement. */
final class MySqlEraser implements RowEraser {

    private final Connection connection;
    private final WritePlan plan;
    private final Delivery insert;
    private final TemporaryTable doomed;

    MySqlEraser(Connection connection, WritePlan plan, CatalogTable target, Delivery insert) throws SQLException {
        this.connection = connection;
        this.plan = plan;
        this.insert = insert;
        this.doomed = new TemporaryTable(connection, target, "_doomed");
        doomed.require(target.definitions(plan.columnNames()));
    }

    @Override
    public void add(Batch rows) throws SQLException {
        insert.send(doomed.path(), new RowCursor(rows, plan.columns().size()), rows.rows());
    }

    /** Outside a key, a value may be NULL, or have a collation that takes other values for the same. */
    @Override
    public void finish() throws SQLException {
        String named = doomed.name() + " s";
        String join = plan.key().isEmpty()
                ? "(SELECT DISTINCT " + image("s") + " AS image FROM " + named + ") d ON d.image = " + image("t")
                : named + " ON " + Syntax.join("t", plan.key(), "s", plan.key());
        doomed.allowJoinedDelete();
        Sql.execute(connection, "DELETE t FROM " + Syntax.NAMES.quote(plan.table()) + " t JOIN " + join);
        doomed.drop();
    }

    private String image(String alias) {
        return plan.columns().stream()
                .map(column -> MySqlRowHash.spell(
                        alias + "." + Syntax.NAMES.quote(column.name()), column.type(), column.nativeType()))
                .collect(joining(", ',', ", "SHA2(CONCAT(", "), 256)"));
    }
}
