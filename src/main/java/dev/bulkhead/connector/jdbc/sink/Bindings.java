package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.ColumnBinder;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** Hands a plan's values to prepared statements, and refuses the row of one that the target would change. */
final class Bindings {
    private final WritePlan plan;
    private final List<ColumnBinder> binders = new ArrayList<>();
    private final int[] sqlTypes;
    private final boolean[] refusesNull;

    Bindings(Connection connection, Vendor vendor, Identifiers names, WritePlan plan) throws SQLException {
        this.plan = plan;
        sqlTypes = new int[plan.columns().size()];
        refusesNull = new boolean[sqlTypes.length];
        try (Statement statement = Sql.plain(connection);
                ResultSet probe = statement.executeQuery("SELECT " + names.list(plan.columnNames()) + " FROM "
                        + names.quote(plan.table()) + " WHERE 1 = 0")) {
            ResultSetMetaData meta = probe.getMetaData();
            for (int column = 0; column < sqlTypes.length; column++) {
                sqlTypes[column] = meta.getColumnType(column + 1);
                // Some databases take NULL in an identity column as a request for the next number.
                refusesNull[column] = meta.isNullable(column + 1) == ResultSetMetaData.columnNoNulls
                        || meta.isAutoIncrement(column + 1);
                binders.add(
                        sqlTypes[column] == Types.TINYINT && meta.isSigned(column + 1)
                                ? ColumnBinder.whole(Byte.MIN_VALUE, Byte.MAX_VALUE)
                                : vendor.binder(plan.columns().get(column), plan.format(), probe, column + 1));
            }
        }
    }

    /** Binds the values at these positions to the first parameters. */
    PreparedStatement bind(PreparedStatement statement, int[] columns, RowCursor row) throws SQLException {
        for (int at = 0; at < columns.length; at++) {
            int column = columns[at];
            try {
                if (!row.isNull(column)) {
                    binders.get(column).bind(statement, at + 1, row, column);
                } else if (refusesNull[column]) {
                    throw plan.refuseNull(
                            row,
                            plan.columns().get(column).name(),
                            "the value is NULL, which the target does not allow");
                } else {
                    statement.setNull(at + 1, sqlTypes[column]);
                }
            } catch (IllegalArgumentException | SQLException misfit) {
                if (misfit instanceof SQLException failure && Errors.mayPass(failure)) {
                    throw failure;
                }
                throw plan.refuse(
                        row,
                        plan.columns().get(column).name(),
                        Errors.message(misfit),
                        misfit instanceof SQLException ? misfit : null);
            }
        }
        return statement;
    }
}
