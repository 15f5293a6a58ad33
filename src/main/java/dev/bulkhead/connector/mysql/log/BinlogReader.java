package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.BinlogEvents;
import dev.bulkhead.connector.mysql.binlog.BinlogLink;
import dev.bulkhead.connector.mysql.binlog.BinlogPosition;
import dev.bulkhead.connector.mysql.binlog.Continuity;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a binary log as a replica would. The server keeps its log by age, so there is nothing to confirm. */
final class BinlogReader implements LogReader {

    private static final long PASSING_NANOS = Duration.ofMillis(900).toNanos();

    /** MariaDB gives times in whole seconds. */
    private static final Duration RECENT = Duration.ofSeconds(2);

    private final BinlogLink link;
    private final BinlogEvents events;
    private final Function<LogHandler, Transactions> gatherer;
    private volatile boolean closed;

    BinlogReader(BinlogLink link, BinlogEvents events, Function<LogHandler, Transactions> gatherer) {
        this.link = link;
        this.events = events;
        this.gatherer = gatherer;
    }

    @Override
    public void run(LogHandler handler) throws Exception {
        try (link;
                events;
                Transactions transactions = gatherer.apply(handler)) {
            long passed = System.nanoTime() - PASSING_NANOS;
            boolean served = false;
            for (BinlogEvent event = next(served); event != null; event = next(served)) {
                served |= event.type() == BinlogEvent.FORMAT;
                transactions.take(event);
                boolean idle = event.type() == BinlogEvent.HEARTBEAT;
                if (idle || System.nanoTime() - passed >= PASSING_NANOS) {
                    Optional<BinlogPosition> position = transactions.between();
                    if (position.isPresent()) {
                        passed = System.nanoTime();
                        handler.passed(
                                position.get(),
                                (idle && !events.hasMore())
                                        || transactions
                                                .lastCommit()
                                                .plus(RECENT)
                                                .isAfter(Instant.now()));
                    }
                }
            }
        }
    }

    /** Null once it is closed. */
    private @Nullable BinlogEvent next(boolean served) throws SQLException, PositionLostException {
        try {
            return closed ? null : events.next();
        } catch (SQLException failure) {
            if (closed) {
                return null;
            }
            // Later on, MySQL has this code for being replaced by another reader too.
            if (!served && failure.getErrorCode() == Errors.BINLOG_UNAVAILABLE) {
                throw Continuity.refused(failure);
            }
            throw failure;
        }
    }

    @Override
    public void confirm(Position position) {}

    @Override
    public void close() {
        closed = true;
        link.close();
    }
}
