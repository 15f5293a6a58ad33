package dev.bulkhead.connector.mysql.server;

import dev.bulkhead.connector.sql.Sql;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.result.Result;

/** A query's rows as the packets of the text protocol, one at a time, so that no value becomes an object. */
public final class RawRows implements AutoCloseable {
    /** Gives the first of the fetched rows, which with a fetch size of one is the current one. */
    private static final MethodHandle CURRENT_ROW = findCurrentRow();

    private final Statement statement;
    private final Result result;
    private boolean ended;

    public RawRows(Connection connection, String query) throws SQLException {
        statement = Sql.plain(connection);
        statement.setFetchSize(1);
        result = statement.executeQuery(query).unwrap(Result.class);
    }

    private static MethodHandle findCurrentRow() {
        try {
            return MethodHandles.privateLookupIn(Result.class, MethodHandles.lookup())
                    .findVirtual(Result.class, "getCurrentRowData", MethodType.methodType(byte[].class));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("This version of the MariaDB driver does not give access to raw rows", missing);
        }
    }

    /** The next row, or null after the last. */
    public byte @Nullable [] next() throws SQLException {
        if (!result.next()) {
            ended = true;
            return null;
        }
        try {
            return (byte[]) CURRENT_ROW.invokeExact(result);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** An error has taken the place of the remaining rows. */
    public void noteEnd() {
        ended = true;
    }

    public boolean hasMore() {
        return !ended && !result.loaded();
    }

    /** Skips what is still on its way. Closing the statement first would gather all of that in memory. */
    @Override
    public void close() {
        try (statement) {
            result.close();
        } catch (SQLException interrupted) {
            // Expected after KILL QUERY. Whether the session survived shows when it is given back.
        }
    }
}
