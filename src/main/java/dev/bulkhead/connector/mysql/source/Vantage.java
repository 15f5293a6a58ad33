package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.connector.mysql.binlog.BinlogPosition;

/**
 * What one process's sessions see of a table. MySQL cannot hand a snapshot on, so two processes can only compare theirs.
 *
 * @param born when the table was created, which tells it from another that has taken its name
 * @param place in the binary log
 * @param mended whether the log will put right what differs between chunks. The place is then a {@link BinlogPosition}
 */
record Vantage(String born, String place, boolean mended) {
    String text() {
        return born + "|" + place;
    }

    /** Whether chunks that are read from here fit together with those of the process that has given the text. */
    boolean fits(String theirs) {
        String prefix = born + "|";
        return (mended && theirs.startsWith(prefix))
                ? BinlogPosition.parse(place).includes(BinlogPosition.parse(theirs.substring(prefix.length())))
                : text().equals(theirs);
    }
}
