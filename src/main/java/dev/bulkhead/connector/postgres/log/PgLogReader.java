package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.wal.Heartbeat;
import dev.bulkhead.connector.postgres.wal.Recollection;
import dev.bulkhead.connector.postgres.wal.Slot;
import dev.bulkhead.connector.postgres.wal.Timeline;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.connector.postgres.wal.WalStream;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * Reads transactions from pgoutput, in version 1 of its protocol. It starts where the slot is confirmed, and reads what lies
 * between there and the job's position only to see that it is what the job has read before.
 */
final class PgLogReader implements LogReader {
    private final WalStream stream;
    private final Heartbeat heartbeat;
    private final Dealer dealer;
    private final Timeline timeline;
    private final Recollection recollection;
    private final AtomicBoolean closed = new AtomicBoolean();
    private WalPosition position;
    private boolean rereading = true;
    private boolean inTransaction;

    /** Never goes back, as the server's clock may, nor lies before a commit, whose time may be that of another server. */
    private long seen;

    PgLogReader(
            WalStream stream,
            Heartbeat heartbeat,
            Dealer dealer,
            Timeline timeline,
            Recollection recollection,
            WalPosition from) {
        this.stream = stream;
        this.heartbeat = heartbeat;
        this.dealer = dealer;
        this.timeline = timeline;
        this.recollection = recollection;
        this.position = from;
        this.seen = from.seen();
    }

    @Override
    public void run(LogHandler handler) throws Exception {
        Predicate<Duration> excused = heartbeat::excuses;
        while (!closed.get()) {
            ByteBuffer message;
            try {
                message = stream.next(excused);
            } catch (SQLException failure) {
                if (closed.get()) {
                    return;
                }
                if (Slot.isLost(failure)) {
                    throw new PositionLostException("the source cannot read its log on: " + PgErrors.message(failure));
                }
                throw failure;
            }
            if (message.get() == 'w') {
                data(message, handler);
            } else {
                keepalive(message, handler);
            }
        }
    }

    private void data(ByteBuffer message, LogHandler handler) throws Exception {
        long sent = message.position(message.position() + 2 * Long.BYTES).getLong();
        byte type = message.get();
        switch (type) {
            case 'B' -> begin(message.getLong(), message.getLong(), message.getInt());
            case 'C' -> commit(message, sent, handler);
            case 'R' -> dealer.describe(message);
            case 'Y', 'O', 'M' -> {} // A type's name, a transaction's origin, an application's message.
            default -> {
                if (!rereading) {
                    dealer.deal(type, message, stream.isWhole(), handler);
                }
            }
        }
    }

    private void begin(long commit, long time, int xid) throws PositionLostException {
        inTransaction = true;
        recollection.meet(commit, time);
        reach(commit);
        if (!rereading) {
            seen = Math.max(seen, time);
            dealer.begin(WalPosition.transaction(commit, xid), heartbeat.local(time));
        }
    }

    private void commit(ByteBuffer message, long sent, LogHandler handler) throws Exception {
        inTransaction = false;
        long commit = message.position(message.position() + 1).getLong();
        long end = message.getLong();
        if (rereading) {
            return;
        }
        if (dealer.end()) {
            advance(end, sent, commit);
            handler.commit(position);
        } else {
            pass(end, sent, handler);
        }
    }

    private void keepalive(ByteBuffer message, LogHandler handler) throws Exception {
        long end = message.getLong();
        long sent = message.getLong();
        heartbeat.received(end);
        if (message.get() != 0) {
            heartbeat.report(false);
        }
        if (!inTransaction) {
            pass(end, sent, handler);
        }
    }

    private void pass(long end, long sent, LogHandler handler) throws Exception {
        recollection.reach(end);
        reach(end);
        if (end > position.lsn()) {
            advance(end, sent, position.lastCommit());
        }
        handler.passed(position, !rereading && heartbeat.isCurrent(position.lsn()));
    }

    private void advance(long end, long sent, long lastCommit) {
        seen = Math.max(seen, sent);
        position = new WalPosition(timeline, end, seen, lastCommit, heartbeat.keepsMuchBefore(end));
    }

    private void reach(long lsn) {
        if (rereading && lsn >= position.lsn()) {
            rereading = false;
            heartbeat.trust(position.lsn());
        }
    }

    @Override
    public void confirm(Position durable) {
        heartbeat.confirm(((WalPosition) durable).lsn());
    }

    @Override
    public OptionalLong retainedBytes() {
        return OptionalLong.of(heartbeat.retainedBytes());
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            heartbeat.stop();
        }
    }
}
