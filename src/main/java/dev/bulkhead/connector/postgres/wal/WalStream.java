package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Predicate;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * The messages of a replication connection that streams. One thread reads, and any other may write meanwhile.
 *
 * <p>It uses the driver's stream directly. The driver's own reading allocates each message whole, however large, and lets
 * nobody write while it waits.
 */
public final class WalStream {
    private static final int USUAL_BYTES = 64 << 10;
    private static final int LENGTH_BYTES = 4;
    private static final int STATUS_BYTES = 34;
    private static final String LINK_FAILED = "08006";

    private final Connection connection;
    private final PGStream stream;
    private final Duration patience;
    private final ByteBuffer usual = ByteBuffer.allocate(USUAL_BYTES);
    private boolean whole;

    WalStream(Connection connection) throws SQLException {
        this.connection = connection;
        patience = Duration.ofMillis(connection.getNetworkTimeout());
        try {
            Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
            field.setAccessible(true);
            stream =
                    (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
        } catch (ReflectiveOperationException otherDriver) {
            throw new Refusal(
                    Scope.FATAL,
                    "this version of the PostgreSQL driver cannot stream",
                    "Use the driver that comes with Bulkhead",
                    otherDriver);
        }
    }

    /** Waits for the next message, which is valid until the next call, as long as each silence is excused. */
    public ByteBuffer next(Predicate<Duration> excused) throws SQLException {
        try {
            while (true) {
                int type = receiveType(excused);
                int length = stream.receiveInteger4() - LENGTH_BYTES;
                switch (type) {
                    case 'd' -> {
                        return receive(length);
                    }
                    case 'E' -> throw new PSQLException(new ServerErrorMessage(stream.receiveErrorString(length)));
                    case 'c', 'C' -> throw new SQLException("the source has ended the stream of its log", LINK_FAILED);
                    default -> stream.skip(length);
                }
            }
        } catch (SocketTimeoutException silence) {
            throw new SQLException(
                    "the source has been silent for " + patience.toSeconds() + " seconds", LINK_FAILED, silence);
        } catch (IOException broken) {
            throw new SQLException("the connection to the source's log was lost", LINK_FAILED, broken);
        }
    }

    private int receiveType(Predicate<Duration> excused) throws IOException {
        while (true) {
            try {
                return stream.receiveChar();
            } catch (SocketTimeoutException silence) {
                if (!excused.test(patience)) {
                    throw silence;
                }
            }
        }
    }

    /** False if the last message was wider than a row may be, so that only its start was kept. */
    public boolean isWhole() {
        return whole;
    }

    private ByteBuffer receive(int length) throws IOException {
        whole = length <= Batch.MAX_ROW_BYTES;
        int kept = whole ? length : USUAL_BYTES;
        ByteBuffer message = kept <= USUAL_BYTES ? usual : ByteBuffer.allocate(kept);
        stream.receive(message.array(), 0, kept);
        for (int left = length - kept; left > 0; left -= USUAL_BYTES) {
            stream.skip(Math.min(left, USUAL_BYTES));
        }
        return message.clear().limit(kept);
    }

    /**
     * Tells the server how far its log has been received, and how far it may be discarded. A server that shuts down waits until
     * all is confirmed, unless the latest status confirms nothing: then it is content if all has been received.
     */
    synchronized void report(long received, long confirmed, boolean answer) throws IOException {
        if (confirmed != 0) {
            status(received, confirmed, false);
        }
        status(received, 0, answer);
        stream.flush();
    }

    private void status(long received, long confirmed, boolean answer) throws IOException {
        long now = ChronoUnit.MICROS.between(Heartbeat.EPOCH, Instant.now());
        stream.sendChar('d');
        stream.sendInteger4(LENGTH_BYTES + STATUS_BYTES);
        stream.send(ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(received)
                .putLong(confirmed)
                .putLong(confirmed)
                .putLong(now)
                .put((byte) (answer ? 1 : 0))
                .array());
    }

    /** Asks the server to hang up once it has read what was sent. */
    synchronized void sayGoodbye() throws IOException {
        stream.sendChar('X');
        stream.sendInteger4(LENGTH_BYTES);
        stream.flush();
    }

    void abort() {
        try {
            // Closing a TLS socket that has a timeout waits that long for the other end.
            stream.setNetworkTimeout(0);
        } catch (IOException alreadyClosed) {
            // Then there is nothing to wait for.
        }
        try {
            connection.abort(Runnable::run);
        } catch (SQLException alreadyBroken) {
            // Which is all that was wanted.
        }
    }
}
