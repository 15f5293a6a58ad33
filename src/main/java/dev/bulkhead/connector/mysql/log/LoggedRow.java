package dev.bulkhead.connector.mysql.log;

import org.jspecify.annotations.Nullable;

/** The values of a row from the binary log, by their columns' places in the catalog, and as a query would give them. */
final class LoggedRow {

    private final byte[] @Nullable [] values;
    private final boolean[] known;

    LoggedRow(int columns) {
        values = new byte[columns][];
        known = new boolean[columns];
    }

    /** Null stands for NULL. */
    void set(int column, byte @Nullable [] value) {
        values[column] = value;
        known[column] = true;
    }

    boolean knows(int column) {
        return known[column];
    }

    byte @Nullable [] value(int column) {
        return values[column];
    }
}
