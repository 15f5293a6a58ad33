package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.server.Sessions;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.Address;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.postgresql.PGConnection;

/** A replication connection, until it starts to stream. */
public final class Walsender implements AutoCloseable {
    /** A hosted server may have no history file, or not show it. */
    private static final Set<String> NO_HISTORY = Set.of("58P01", "0A000", PgErrors.NO_PRIVILEGE);

    private final Connection connection;

    private Walsender(Connection connection) {
        this.connection = connection;
    }

    public static Walsender open(Address address) throws SQLException {
        return new Walsender(Sessions.forLog(address));
    }

    public History history() throws SQLException {
        try (Statement statement = Sql.plain(connection);
                ResultSet row = statement.executeQuery("IDENTIFY_SYSTEM")) {
            row.next();
            long number = Long.parseLong(row.getString("timeline"));
            return History.of(
                    row.getString("systemid"),
                    number,
                    WalPosition.lsn(row.getString("xlogpos")),
                    number == 1 ? "" : historyFile(number));
        }
    }

    private String historyFile(long number) throws SQLException {
        try (Statement statement = Sql.plain(connection);
                ResultSet row = statement.executeQuery("TIMELINE_HISTORY " + number)) {
            row.next();
            return row.getString("content");
        } catch (SQLException failure) {
            if (!NO_HISTORY.contains(PgErrors.state(failure))) {
                throw failure;
            }
            return "";
        }
    }

    /**
     * Streams from where the slot is confirmed.
     *
     * @param unconverted whether text comes as it is stored. Converting it, the server would end the stream of all tables at
     *     one byte that stands for no character
     */
    public WalStream start(Slot slot, boolean unconverted) throws SQLException {
        // A server that is busy with a long transaction answers after half of its timeout at the latest.
        Sql.execute(
                connection,
                "SET wal_sender_timeout = '30s'; SET application_name = " + Pg.literal(slot.signature())
                        + (unconverted ? "; SET client_encoding = 'SQL_ASCII'" : ""));
        connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT %1$s LOGICAL 0/0 (proto_version '1', publication_names '%1$s')"
                        .formatted(slot.name()));
        return new WalStream(connection);
    }

    @Override
    public void close() {
        ConnectionPool.closeQuietly(connection);
    }
}
