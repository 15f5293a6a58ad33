package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;

/** Copies the rows into a temporary table, and deletes their likes in one statement. */
final class PgEraser implements RowEraser {

    private static final TablePath DOOMED = new TablePath("pg_temp", "_bulkhead_doomed");

    private final Connection connection;
    private final WritePlan plan;
    private final PgExistingTable target;
    private final CopyWriter copy;

    PgEraser(Connection connection, WritePlan plan, PgExistingTable target) throws SQLException {
        this.connection = connection;
        this.plan = plan;
        this.target = target;
        this.copy = new CopyWriter(connection, plan, DOOMED);
        target.createTemporary(connection, DOOMED, plan.columnNames(), plan.columnNames());
    }

    @Override
    public void add(Batch rows) throws SQLException {
        copy.write(rows);
    }

    /** Outside a key, a value may be NULL, have no {@code =}, or have one that takes other values for the same. */
    @Override
    public void finish() throws SQLException {
        String alike = plan.key().isEmpty()
                ? "ROW" + values("t") + "::text = ROW" + values("s") + "::text"
                : values("t") + " = " + values("s");
        Sql.execute(
                connection,
                "ANALYZE " + Pg.quote(DOOMED) + "; DELETE FROM " + target.from() + " t WHERE EXISTS (SELECT FROM "
                        + Pg.quote(DOOMED) + " s WHERE " + alike + ")");
    }

    private String values(String alias) {
        return plan.columnNames().stream()
                .map(name -> alias + "." + Pg.quote(name))
                .collect(joining(", ", "(", ")"));
    }
}
