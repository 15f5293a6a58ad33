package dev.bulkhead.engine.verify;

import dev.bulkhead.model.RowCursor;

/** Single rows in a {@link Scratch} file. */
final class Lines {

    private Lines() {}

    static long put(Scratch scratch, RowCursor row, int columns) {
        return scratch.append(row.bytes(), row.start(0), row.end(columns - 1) + 1);
    }

    static RowCursor get(Scratch scratch, long position, int columns) {
        byte[] line = scratch.read(position);
        RowCursor row = new RowCursor(line, line.length, columns);
        row.next();
        return row;
    }
}
