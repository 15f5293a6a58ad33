package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.FailPoints;
import java.sql.Connection;
import java.sql.SQLException;

/** The server may take two swaps of tables that refer to each other for a deadlock, so they take turns. */
final class Swaps {
    private static final String LOCK = "'bulkhead swaps'";

    /** After that a swap takes its chance, since the holder may be frozen. */
    private static final int PATIENT_SECONDS = 20;

    private volatile boolean withOthers;

    /** From now on also with other processes. The server has to have named locks. */
    void share() {
        withOthers = true;
    }

    synchronized void inTurn(Connection connection, FailPoints.Work<SQLException> swap) throws SQLException {
        if (!withOthers) {
            swap.run();
            return;
        }
        Sql.execute(connection, "DO GET_LOCK(" + LOCK + ", " + PATIENT_SECONDS + ")");
        try (Release unused = () -> Sql.execute(connection, "DO RELEASE_LOCK(" + LOCK + ")")) {
            swap.run();
        }
    }

    private interface Release extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
