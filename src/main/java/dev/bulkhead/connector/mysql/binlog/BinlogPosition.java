package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.plugin.Position;
import java.util.Optional;

/**
 * A point in a binary log.
 *
 * @param rewind where the oldest XA transaction starts that is prepared here, so that its rows have to be read again
 */
public record BinlogPosition(Reach reach, Witness witness, Optional<Reach> rewind) implements Position {

    private static final String BETWEEN = "after ";

    /**
     * Where one server had come to. GTIDs and file names can be given out twice, after a reset or a restore.
     *
     * @param born when the file was begun, in the server's seconds; 0 if that is not known
     */
    record Witness(String server, FileOffset place, long born) {}

    BinlogPosition(Reach reach, Witness witness) {
        this(reach, witness, Optional.empty());
    }

    public static BinlogPosition parse(String text) {
        String[] parts = text.split(" ", -1);
        return new BinlogPosition(
                Reach.parse(parts[0]),
                new Witness(parts[1], FileOffset.decode(parts[2]), Long.parseLong(parts[3])),
                parts.length > 4 ? Optional.of(Reach.parse(parts[4])) : Optional.empty());
    }

    /** A name for something that has no GTID, and lies between the reach and the next transaction. */
    static String nameAfter(Reach reach) {
        return BETWEEN + reach.text();
    }

    @Override
    public String text() {
        return reach.text() + " " + witness.server() + " " + witness.place().encode() + " " + witness.born()
                + rewind.map(earlier -> " " + earlier.text()).orElse("");
    }

    @Override
    public boolean holds(String transaction) {
        if (transaction.startsWith(BETWEEN)) {
            Reach before = Reach.parse(transaction.substring(BETWEEN.length()));
            return reach.includes(before) && !before.includes(reach);
        }
        return reach.holds(transaction);
    }

    @Override
    public boolean includes(Position other) {
        return reach.includes(((BinlogPosition) other).reach);
    }

    /** A server purges whole files, so a position stays good for as long as any other in its file. */
    @Override
    public boolean isFarFrom(Position earlier) {
        BinlogPosition old = (BinlogPosition) earlier;
        return !witness.place().file().equals(old.witness.place().file())
                || !witness.server().equals(old.witness.server())
                || (old.rewind.isPresent() && !rewind.equals(old.rewind));
    }
}
