package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.BinlogPosition;
import dev.bulkhead.connector.mysql.binlog.Bookmark;
import dev.bulkhead.connector.mysql.binlog.Opening;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.binlog.rows.RowsEvent;
import dev.bulkhead.connector.mysql.log.ddl.Effect;
import dev.bulkhead.connector.mysql.log.ddl.Effects;
import dev.bulkhead.connector.mysql.log.ddl.LoggedStatement;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.PositionLostException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers events into transactions, and hands each over when it commits, which for XA is in a later one. */
final class Transactions implements AutoCloseable {

    /** One that is being read, and from where it could be read again. */
    private record Open(String name, Opening opening, Reach before, LoggedTransaction work) {}

    private final LogHandler handler;
    private final TransactionReader reader;
    private final Bookmark bookmark;
    private final Path scratch;
    private final Duration clockLead;
    private final Map<String, Open> prepared = new LinkedHashMap<>();
    private @Nullable Open open;
    private boolean begun;
    private boolean xa;
    private Instant lastCommit = Instant.EPOCH;

    Transactions(LogHandler handler, Publication publication, Bookmark bookmark, Path scratch, Duration clockLead) {
        this.handler = handler;
        this.reader = new TransactionReader(publication, handler);
        this.bookmark = bookmark;
        this.scratch = scratch;
        this.clockLead = clockLead;
    }

    /** Empty while a transaction is being read. */
    Optional<BinlogPosition> between() {
        return open == null && bookmark.isInFile() ? Optional.of(position()) : Optional.empty();
    }

    /** By this machine's clock. */
    Instant lastCommit() {
        return lastCommit;
    }

    private BinlogPosition position() {
        return bookmark.position(
                prepared.isEmpty()
                        ? Optional.empty()
                        : Optional.of(prepared.values().iterator().next().before()));
    }

    void take(BinlogEvent event) throws Exception {
        int type = event.type();
        Optional<Opening> opening = Opening.of(event);
        if (opening.isPresent()) {
            if (open != null) {
                open.work().doubtAll("the binlog has a transaction whose end is not understood");
                open.work().rollBack();
                finish(open, open.work());
            }
            start(opening.get());
        } else if (type == BinlogEvent.ROTATE
                || type == BinlogEvent.FORMAT
                || type == BinlogEvent.HEARTBEAT
                || event.isInert()) {
            // These only move the bookmark.
        } else if (open == null) {
            Open stray = start(new Opening(Optional.empty(), Instant.ofEpochSecond(event.seconds()), false, false));
            bookmark.pass(event);
            stray.work().doubtAll(unknown(type));
            finish(stray, stray.work());
        } else {
            bookmark.pass(event);
            within(open, event);
        }
        bookmark.pass(event);
    }

    private Open start(Opening opening) throws PositionLostException {
        reader.tidy();
        begun = opening.begun();
        xa = opening.xa();
        open = new Open(bookmark.name(opening.gtid()), opening, bookmark.here(), new LoggedTransaction(scratch));
        return open;
    }

    private void within(Open current, BinlogEvent event) throws Exception {
        switch (event.type()) {
            case BinlogEvent.TABLE_MAP -> reader.map(event);
            case BinlogEvent.XID -> finish(current, current.work());
            case BinlogEvent.XA_PREPARE -> prepare(current, event.read());
            case BinlogEvent.QUERY, BinlogEvent.COMPRESSED_QUERY, BinlogEvent.LOAD_QUERY -> statement(current, event);
            case BinlogEvent.PAYLOAD -> {}
            default -> {
                if (RowsEvent.operation(event.type()) == 0) {
                    current.work().doubtAll(unknown(event.type()));
                    if (event.type() == BinlogEvent.INCIDENT && !begun) {
                        finish(current, current.work());
                    }
                } else if (xa || !bookmark.isOld(current.name())) {
                    reader.rows(event, current.work(), xa);
                }
            }
        }
    }

    private static String unknown(int type) {
        return type == BinlogEvent.INCIDENT
                ? "the server says that its binlog lacks some changes"
                : "the binlog has an event of type " + type + ", which is not understood";
    }

    private void statement(Open current, BinlogEvent event) throws Exception {
        Optional<LoggedStatement> statement = LoggedStatement.parse(event);
        Effect effect = statement.map(Effects::of).orElse(null);
        if (effect == Effect.Bound.BEGIN) {
            begun = true;
            xa = statement.orElseThrow().sql().startsWith("XA");
        } else if (effect instanceof Effect.XaDecision decision) {
            decide(current, decision);
        } else {
            if (effect == null) {
                current.work().doubtAll("the binlog has a statement of more than 1 MB");
            } else if (effect == Effect.Bound.ROLLBACK) {
                current.work().rollBack();
            } else if (effect != Effect.Bound.COMMIT) {
                reader.statement(statement.orElseThrow(), effect, current.work());
            }
            if (!begun || effect instanceof Effect.Bound) {
                finish(current, current.work());
            }
        }
    }

    private void prepare(Open current, ByteBuffer in) throws Exception {
        if (in.get() != 0) {
            finish(current, current.work());
            return;
        }
        int format = in.getInt();
        int global = in.getInt();
        int branch = in.getInt();
        HexFormat hex = HexFormat.of();
        String xid = "x'" + hex.formatHex(Wire.take(in, global)) + "',x'" + hex.formatHex(Wire.take(in, branch)) + "',"
                + format;
        current.work().rest();
        Open forgotten = prepared.remove(xid);
        if (forgotten != null) {
            forgotten.work().close();
        }
        prepared.put(xid, current);
        finish(current, new LoggedTransaction(scratch));
    }

    private void decide(Open current, Effect.XaDecision decision) throws Exception {
        Open earlier = prepared.remove(decision.xid());
        if (earlier == null && decision.commits()) {
            current.work()
                    .doubtAll("an XA transaction has committed whose rows lie before the job's part of the binlog");
        } else if (earlier != null && !decision.commits()) {
            earlier.work().rollBack();
        }
        finish(current, earlier == null ? current.work() : earlier.work());
    }

    private void finish(Open current, LoggedTransaction work) throws Exception {
        try (work) {
            Instant committed = current.opening().committed().plus(clockLead);
            Instant now = Instant.now();
            lastCommit = committed.isAfter(now) ? now : committed;
            boolean told = !bookmark.isOld(current.name()) && work.handOver(current.name(), lastCommit, handler);
            if (current.opening().gtid().isPresent()) {
                bookmark.complete(current.name());
            }
            open = null;
            if (told) {
                handler.commit(position());
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (Open waiting : prepared.values()) {
            waiting.work().close();
        }
        if (open != null) {
            open.work().close();
        }
    }
}
