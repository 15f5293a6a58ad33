package dev.bulkhead.plugin;

import dev.bulkhead.model.TablePath;
import java.time.Instant;

/** The position after the transaction of this number, in a log that counts its transactions and names them by that. */
public record Tick(long number) implements Position {

    private static final byte[] NOTHING = {};

    /** Reads a {@link #text}. */
    public static Tick parse(String text) {
        return new Tick(Long.parseLong(text));
    }

    /** Hands over this transaction as a call on the table: one empty change, for which its decoder fetches the rows. */
    public void call(TablePath table, LogHandler handler) throws Exception {
        handler.begin(text(), Instant.now());
        handler.change(table, NOTHING, NOTHING, 0, 0);
        handler.commit(this);
    }

    @Override
    public String text() {
        return Long.toString(number);
    }

    @Override
    public boolean holds(String transaction) {
        return Long.parseLong(transaction) <= number;
    }

    @Override
    public boolean includes(Position other) {
        return ((Tick) other).number <= number;
    }

    @Override
    public boolean isFarFrom(Position earlier) {
        return false;
    }
}
