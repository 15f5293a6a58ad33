package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;

/**
 * An event with changed rows of one table.
 *
 * @param checksKeys whether its session had {@code foreign_key_checks} on, so that it may have cascaded
 */
public record RowsEvent(RowChange.Shape shape, ByteBuffer rows, boolean checksKeys) {

    private static final int NO_FOREIGN_KEY_CHECKS = 2;

    /** What an event of this type does; 0 unless it has rows. */
    public static byte operation(int type) {
        return switch (type) {
            case 23, 30, 166, 169 -> RowChange.INSERT;
            case 24, 31, 167, 170 -> RowChange.UPDATE;
            case 25, 32, 168, 171 -> RowChange.DELETE;
            case 39 -> RowChange.PARTIAL_UPDATE;
            default -> 0;
        };
    }

    public static RowsEvent parse(BinlogEvent event, TableMap table) {
        ByteBuffer in = event.read().position(6);
        boolean checksKeys = (in.getShort() & NO_FOREIGN_KEY_CHECKS) == 0;
        int type = event.type();
        if ((type >= 30 && type <= 39) || type >= 169) {
            Wire.skip(in, in.getChar() - 2);
        }
        if (Wire.packed(in) != table.columns().size()) {
            throw new IllegalArgumentException("does not fit its table map");
        }
        RowChange.Shape shape = RowChange.Shape.read(operation(type), table.columns(), in);
        return new RowsEvent(shape, type >= 166 ? Wire.of(Wire.inflate(in)) : in, checksKeys);
    }
}
