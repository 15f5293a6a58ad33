package dev.bulkhead.connector.mysql.binlog.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.model.TablePath;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How the rows events that follow it store a table's columns.
 *
 * @param layout the number of columns, their types and their sizes, as the event has them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TableMap(TablePath path, byte[] layout, List<StoredType> columns) {

    private static final int ID_BYTES = 6;

    /** The number by which a table map or a rows event refers to its table. */
    public static long idIn(BinlogEvent event) {
        return Wire.little(event.read(), ID_BYTES);
    }

    public static TableMap parse(BinlogEvent event, UnaryOperator<TablePath> spelling) {
        ByteBuffer in = event.read().position(ID_BYTES + 2);
        TablePath path = spelling.apply(new TablePath(name(in), name(in)));
        int start = in.position();
        Wire.skip(in, Wire.packed(in));
        Wire.skip(in, Wire.packed(in));
        byte[] layout = Arrays.copyOfRange(event.body(), start, in.position());
        return new TableMap(path, layout, StoredType.listIn(layout));
    }

    private static String name(ByteBuffer in) {
        String name = new String(Wire.take(in, in.get() & 0xff), UTF_8);
        in.get();
        return name;
    }
}
