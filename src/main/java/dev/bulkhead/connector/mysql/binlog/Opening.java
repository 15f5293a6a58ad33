package dev.bulkhead.connector.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * The event with which every transaction starts.
 *
 * @param committed by the server's clock
 * @param begun whether it stands for {@code BEGIN} as well
 * @param xa whether it says that the transaction will only be prepared
 */
public record Opening(Optional<String> gtid, Instant committed, boolean begun, boolean xa) {

    private static final int STANDALONE = 1;
    private static final int PREPARED_XA = 64;
    private static final int COMMIT_TIME = 42;

    public static Optional<Opening> of(BinlogEvent event) throws IOException {
        return switch (event.type()) {
            case BinlogEvent.GTID, BinlogEvent.ANONYMOUS_GTID -> Optional.of(plain(event));
            case BinlogEvent.TAGGED_GTID -> Optional.of(tagged(event));
            case BinlogEvent.MARIADB_GTID -> Optional.of(mariaDb(event));
            default -> Optional.empty();
        };
    }

    private static Opening plain(BinlogEvent event) {
        ByteBuffer in = event.read().position(1);
        String gtid = new UUID(Wire.big(in, 8), Wire.big(in, 8)) + ":" + in.getLong();
        // The highest bit says that the time on the first server follows.
        long micros = in.limit() < COMMIT_TIME + 7 ? 0 : Wire.little(in.position(COMMIT_TIME), 7) & ~(1L << 55);
        return new Opening(
                event.type() == BinlogEvent.GTID ? Optional.of(gtid) : Optional.empty(),
                Instant.ofEpochMilli(micros == 0 ? event.seconds() * 1000 : micros / 1000),
                false,
                false);
    }

    private static Opening tagged(BinlogEvent event) throws IOException {
        GtidTaggedEventData data = new GtidTaggedEventDataDeserializer()
                .deserialize(new com.github.shyiko.mysql.binlog.io.ByteArrayInputStream(event.body()));
        return new Opening(
                Optional.of(data.getMySqlGtid().toString()),
                Instant.ofEpochMilli(data.getImmediateCommitTimestamp() / 1000),
                false,
                false);
    }

    private static Opening mariaDb(BinlogEvent event) {
        ByteBuffer in = event.read();
        long number = in.getLong();
        DomainGtids.Gtid gtid = new DomainGtids.Gtid(Wire.little(in, 4), event.server(), number);
        int flags = in.get();
        return new Opening(
                Optional.of(gtid.toString()),
                Instant.ofEpochSecond(event.seconds()),
                (flags & STANDALONE) == 0,
                (flags & PREPARED_XA) != 0);
    }
}
