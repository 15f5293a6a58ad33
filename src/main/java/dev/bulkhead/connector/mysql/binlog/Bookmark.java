package dev.bulkhead.connector.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.plugin.PositionLostException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Where a reader is in the binary log, and the position that this amounts to. */
public final class Bookmark {

    private final Reach start;
    private final String server;
    private Reach reach;

    /** Behind the reach while prepared XA transactions are read again. */
    private Reach read;

    private FileOffset place;
    private long born;

    public Bookmark(BinlogPosition from, Reach readFrom, String server) {
        this.start = from.reach();
        this.server = server;
        this.reach = from.reach();
        this.read = readFrom;
        this.place = from.witness().place();
    }

    public void pass(BinlogEvent event) {
        if (event.type() == BinlogEvent.ROTATE) {
            ByteBuffer in = event.read();
            long offset = in.getLong();
            place = new FileOffset(new String(Wire.take(in, in.remaining()), UTF_8), offset);
            born = 0;
            return;
        }
        if (event.type() == BinlogEvent.FORMAT) {
            born = event.seconds();
        }
        // The difference holds where the offset has outgrown its 32 bits.
        int advance = (int) (event.end() - place.offset());
        boolean inThisFile =
                event.type() != BinlogEvent.HEARTBEAT || new String(event.body(), UTF_8).equals(place.file());
        if (event.end() != 0 && advance > 0 && inThisFile) {
            place = new FileOffset(place.file(), place.offset() + advance);
        }
    }

    /** Whether the present file's first event has been read. */
    public boolean isInFile() {
        return born != 0;
    }

    /** The name of a transaction that starts here. */
    public String name(Optional<String> gtid) throws PositionLostException {
        if (reach instanceof FileOffset) {
            return place.asTransaction();
        }
        // MariaDB lets a session choose any GTID. The transaction would then pass for one that has arrived.
        if (gtid.filter(read::holds).isPresent()) {
            throw new PositionLostException("the binlog has the GTID " + gtid.get()
                    + " after a later one: it has been reset, or an old binlog was replayed");
        }
        return gtid.orElseGet(() -> BinlogPosition.nameAfter(reach));
    }

    /** Whether the transaction was handed over before the reader started. */
    public boolean isOld(String transaction) {
        return start.holds(transaction);
    }

    /** Between transactions: from where to read the next one again. */
    public Reach here() {
        return read instanceof FileOffset ? place : read;
    }

    public void complete(String transaction) {
        boolean level = read.equals(reach);
        read = read.after(transaction, place);
        if (!isOld(transaction)) {
            reach = level ? read : reach.after(transaction, place);
        }
    }

    /** Between transactions. */
    public BinlogPosition position(Optional<Reach> oldestPrepared) {
        Reach here = here();
        boolean caughtUp = here.equals(reach) || here.includes(reach);
        if (caughtUp) {
            reach = here;
            read = here;
        }
        return new BinlogPosition(
                reach,
                new BinlogPosition.Witness(server, place, born),
                oldestPrepared.or(() -> caughtUp ? Optional.empty() : Optional.of(here)));
    }
}
