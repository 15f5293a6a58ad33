package dev.bulkhead.connector.mysql.binlog;

import java.nio.ByteBuffer;
import java.util.Set;

/**
 * An event of the binary log.
 *
 * @param seconds when its statement began, by the server's clock
 * @param end the low 32 bits of the offset that follows it, or 0
 * @param body without header and checksum
 * @param whole false if it is too large, so that the body is only its start
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record BinlogEvent(int type, long seconds, long server, long end, int flags, byte[] body, boolean whole) {

    public static final int QUERY = 2;
    public static final int ROTATE = 4;
    public static final int FORMAT = 15;
    public static final int XID = 16;
    public static final int LOAD_QUERY = 18;
    public static final int TABLE_MAP = 19;
    public static final int INCIDENT = 26;
    public static final int HEARTBEAT = 27;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    public static final int XA_PREPARE = 38;
    public static final int PAYLOAD = 40;
    static final int TAGGED_GTID = 42;
    static final int MARIADB_GTID = 162;
    static final int ENCRYPTION = 164;
    public static final int COMPRESSED_QUERY = 165;

    /** A server's stop, a statement's context or its text beside its rows, and the log's own bookkeeping. */
    private static final Set<Integer> INERT = Set.of(3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 163, 164);

    /** What starts a transaction, or lies between two. */
    private static final Set<Integer> OUTER =
            Set.of(3, ROTATE, INCIDENT, GTID, ANONYMOUS_GTID, 35, TAGGED_GTID, 161, MARIADB_GTID, 163);

    private static final int IGNORABLE = 0x80;

    /** Whether it is known to change no table by itself. */
    public boolean isInert() {
        return INERT.contains(type) || (flags & IGNORABLE) != 0;
    }

    boolean mayFollowTransaction() {
        return OUTER.contains(type);
    }

    public ByteBuffer read() {
        return Wire.of(body);
    }
}
