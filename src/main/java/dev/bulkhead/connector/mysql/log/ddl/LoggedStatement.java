package dev.bulkhead.connector.mysql.log.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;

/**
 * A statement in the binary log.
 *
 * @param database where its names lie unless they say otherwise
 * @param plain false if it has failed half-way, is logged in phases, or may mean a temporary table
 */
public record LoggedStatement(String sql, String database, LoggedSession session, boolean plain) {
    private static final int USES_TEMPORARY_TABLE = 4;
    /** The words of a longer one would not fit in memory. */
    private static final int LONGEST = 1 << 20;

    /** Empty if it is too long. */
    public static Optional<LoggedStatement> parse(BinlogEvent event) {
        ByteBuffer in = event.read().position(8);
        int databaseLength = in.get() & 0xff;
        boolean plain = in.getShort() == 0 && (event.flags() & USES_TEMPORARY_TABLE) == 0;
        int settingsLength = in.getChar();
        Wire.skip(in, event.type() == BinlogEvent.LOAD_QUERY ? 13 : 0);
        ByteBuffer settings = Wire.of(Wire.take(in, settingsLength));
        String database = new String(Wire.take(in, databaseLength), UTF_8);
        in.get();
        boolean compressed = event.type() == BinlogEvent.COMPRESSED_QUERY;
        if (!event.whole() || (compressed ? Wire.inflatedLength(in) : in.remaining()) > LONGEST) {
            return Optional.empty();
        }
        byte[] text = compressed ? Wire.inflate(in) : Wire.take(in, in.remaining());
        LoggedSession session = LoggedSession.read(settings);
        return Optional.of(
                new LoggedStatement(new String(text, UTF_8), database, session, plain && !session.twoPhase()));
    }

    /** As a change of its table: {@link RowChange#ALTER}, the settings that give it its meaning, and its text. */
    public byte[] encode() {
        byte[] text = sql.getBytes(UTF_8);
        return ByteBuffer.allocate(2 + Long.BYTES + text.length)
                .put(RowChange.ALTER)
                .putLong(session.mode())
                .put((byte) (session.explicitTimestamps() ? 1 : 0))
                .put(text)
                .array();
    }

    public static LoggedStatement decode(byte[] bytes, int from, int to) {
        ByteBuffer in = ByteBuffer.wrap(bytes, from + 1, to - from - 1);
        LoggedSession session = new LoggedSession(in.getLong(), 0, in.get() != 0, false);
        return new LoggedStatement(new String(bytes, in.position(), in.remaining(), UTF_8), "", session, true);
    }

    /** False if its text beyond ASCII may have been misread, because its session did not speak UTF-8. */
    public boolean legible() {
        return session.speaksUtf8() || isAscii(sql);
    }

    /** Whether it has a {@code sql_mode} of its own. */
    boolean setsMode() {
        Words all = Words.of(sql, session.quoting());
        return all.before(all.size() - words().size()).hasName("sql_mode");
    }

    public static boolean isAscii(String text) {
        return text.chars().allMatch(letter -> letter < 0x80);
    }

    Words words() {
        Words words = Words.of(sql, session.quoting());
        boolean prefixed = words.at(0).key().equals("SET") && words.at(1).key().equals("STATEMENT");
        return prefixed ? words.from(words.find(Set.of("FOR")) + 1) : words;
    }
}
