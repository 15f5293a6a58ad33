package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One changed row. As bytes, which are kept on disk, it is the letter of its operation, and then what a rows event has: a
 * bitmap of the present columns for each image, and the images.
 *
 * @param before null for an insert
 * @param after null for a delete
 */
public record RowChange(@Nullable RowImage before, @Nullable RowImage after) {

    static final byte INSERT = 'I';
    static final byte UPDATE = 'U';
    static final byte PARTIAL_UPDATE = 'P';
    static final byte DELETE = 'D';

    /** Nothing follows this letter. */
    public static final byte TRUNCATE = 'T';
    /** See {@code LoggedStatement.encode}. */
    public static final byte ALTER = 'A';

    /** What the rows of one event share. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Shape(byte operation, List<StoredType> columns, byte[] first, byte[] second) {

        static Shape read(byte operation, List<StoredType> columns, ByteBuffer in) {
            boolean twice = operation == UPDATE || operation == PARTIAL_UPDATE;
            return new Shape(
                    operation, columns, Wire.bitmap(in, columns.size()), Wire.bitmap(in, twice ? columns.size() : 0));
        }

        /** Reads a row, and moves past it. */
        public RowChange next(ByteBuffer in) {
            RowImage image = new RowImage(in, columns, first, false);
            return switch (operation) {
                case INSERT -> new RowChange(null, image);
                case DELETE -> new RowChange(image, null);
                default -> new RowChange(image, new RowImage(in, columns, second, operation == PARTIAL_UPDATE));
            };
        }

        public byte[] encode(byte[] event, int from, int to) {
            return ByteBuffer.allocate(1 + first.length + second.length + to - from)
                    .put(operation)
                    .put(first)
                    .put(second)
                    .put(event, from, to - from)
                    .array();
        }
    }

    public static RowChange decode(List<StoredType> columns, byte[] bytes, int from, int to) {
        ByteBuffer in = Wire.of(bytes).limit(to).position(from);
        return Shape.read(in.get(), columns, in).next(in);
    }
}
