package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import java.nio.ByteBuffer;
import java.util.Set;

/**
 * The settings under which a logged statement ran.
 *
 * @param mode the bits of {@code sql_mode}
 * @param collation the number of the client's, or 0
 * @param explicitTimestamps whether {@code explicit_defaults_for_timestamp} is known to have been on
 * @param twoPhase whether it is MariaDB's start, commit or rollback of an ALTER, each of which has the whole statement
 */
record LoggedSession(long mode, int collation, boolean explicitTimestamps, boolean twoPhase) {
    private static final long ANSI_QUOTES = 4;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final long STRICT_TRANS_TABLES = 1 << 21;
    private static final long STRICT_ALL_TABLES = 1 << 22;
    /** ORACLE, MAXDB, PAD_CHAR_TO_FULL_LENGTH and EMPTY_STRING_IS_NULL. */
    private static final long ODD_MODES = 1 << 9 | 1 << 12 | 1L << 31 | 1L << 32;

    private static final int MARIADB_EXPLICIT_TIMESTAMPS = 1 << 24;
    private static final int ALTER_PHASES = 0b1110;

    /** Reads a query event's status variables, as far as their lengths are known. */
    static LoggedSession read(ByteBuffer in) {
        long mode = 0;
        int collation = 0;
        boolean explicit = false;
        boolean twoPhase = false;
        while (in.hasRemaining()) {
            switch (in.get() & 0xff) {
                case 0 -> explicit |= (in.getInt() & MARIADB_EXPLICIT_TIMESTAMPS) != 0;
                case 1 -> mode = in.getLong();
                case 4 -> collation = (int) (Wire.little(in, 6) & 0xffff);
                case 16 -> explicit = in.get() != 0;
                case 130 -> {
                    twoPhase = (in.get() & ALTER_PHASES) != 0;
                    in.position(in.limit());
                }
                case 5, 6 -> skipText(in);
                case 11 -> skipText(skipText(in));
                case 12 -> skipNames(in);
                case 7, 8, 18 -> Wire.skip(in, 2);
                case 13, 128 -> Wire.skip(in, 3);
                case 3, 10 -> Wire.skip(in, 4);
                case 9, 17, 129 -> Wire.skip(in, 8);
                case 131 -> Wire.skip(in, 4L * (in.get() & 0xff));
                default -> in.position(in.limit());
            }
        }
        return new LoggedSession(mode, collation, explicit, twoPhase);
    }

    private static ByteBuffer skipText(ByteBuffer in) {
        Wire.skip(in, in.get() & 0xff);
        return in;
    }

    /** Each ends with a zero. A count of 254 stands for too many to list. */
    private static void skipNames(ByteBuffer in) {
        for (int left = (in.get() & 0xff) % 254; left > 0; ) {
            left -= in.get() == 0 ? 1 : 0;
        }
    }

    Words.Quoting quoting() {
        return new Words.Quoting((mode & ANSI_QUOTES) != 0, (mode & NO_BACKSLASH_ESCAPES) == 0);
    }

    boolean speaksUtf8() {
        return Set.of(33, 45, 46, 83).contains(collation)
                || (collation >= 192 && collation <= 247)
                || (collation >= 255 && collation <= 323)
                || (collation >= 2048 && collation < 2560);
    }

    /** Whether an ALTER of the table fails rather than put another value in the place of one that no longer fits. */
    boolean isStrictFor(CatalogTable table) {
        return (mode & STRICT_ALL_TABLES) != 0 || ((mode & STRICT_TRANS_TABLES) != 0 && table.isTransactional());
    }

    /** Whether types and literals mean what they usually do. */
    boolean isOrdinary() {
        return (mode & ODD_MODES) == 0;
    }

    boolean takesRealForFloat() {
        return (mode & 1) != 0;
    }
}
