package dev.bulkhead.connector.postgres.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** What Bulkhead has to know of the binary {@code COPY} format: its frame, and enough to name a refused row's key. */
public final class BinaryRows {

    public static final int HEADER_BYTES = 19;

    private BinaryRows() {}

    /** The signature, no flags and no extension. */
    public static byte[] header() {
        return Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(StandardCharsets.ISO_8859_1), HEADER_BYTES);
    }

    public static byte[] trailer() {
        return new byte[] {-1, -1};
    }

    public static boolean isTrailer(byte[] message) {
        return message.length == 2 && message[0] == -1;
    }

    public static boolean canSpell(Kind kind) {
        return kind.isInteger() || kind.isText() || kind == Kind.UUID;
    }

    /** The values of a batch's row, counted from 1. Those that cannot be spelled are given in hexadecimal. */
    public static List<String> values(Batch batch, long row, List<TargetColumn> columns) {
        ByteBuffer bytes = ByteBuffer.wrap(batch.bytes(), 0, batch.length());
        List<String> values = new ArrayList<>();
        for (long at = 1; at <= row; at++) {
            int count = bytes.getShort();
            for (int column = 0; column < count; column++) {
                int length = bytes.getInt();
                if (at == row) {
                    values.add(
                            length < 0
                                    ? "NULL"
                                    : spell(
                                            bytes.slice(bytes.position(), Math.min(length, 256)),
                                            columns.get(column).type().kind()));
                }
                bytes.position(bytes.position() + Math.max(0, length));
            }
        }
        return values;
    }

    private static String spell(ByteBuffer value, Kind kind) {
        if (kind == Kind.UUID) {
            return new UUID(value.getLong(), value.getLong()).toString();
        }
        byte[] bytes = new byte[value.remaining()];
        value.get(bytes);
        if (kind.isInteger()) {
            return new BigInteger(bytes).toString();
        }
        return kind.isText() ? new String(bytes, UTF_8) : "0x" + HexFormat.of().formatHex(bytes);
    }
}
