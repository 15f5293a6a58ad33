package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * How the binary log stores a column's values.
 *
 * @param size a string's greatest length in bytes, a decimal's digits, a bit string's bits, a time's decimal places, or the
 *     bytes of an enum, of a set or of a blob's length
 * @param scale of a decimal
 */
record StoredType(Form form, int size, int scale) {

    enum Form {
        INTEGER,
        FLOAT,
        DOUBLE,
        DECIMAL,
        BIT,
        YEAR,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        OLD_TIME,
        OLD_DATETIME,
        OLD_TIMESTAMP,
        ENUM,
        SET,
        CHAR,
        VARCHAR,
        BLOB,
        JSON,
        COMPRESSED_VARCHAR,
        COMPRESSED_BLOB,
        UNKNOWN
    }

    /** Reads a {@link TableMap#layout}. What follows an unknown type is unknown too. */
    static List<StoredType> listIn(byte[] layout) {
        ByteBuffer in = Wire.of(layout);
        byte[] codes = Wire.take(in, Wire.packed(in));
        Wire.packed(in);
        List<StoredType> types = new ArrayList<>();
        boolean lost = false;
        for (byte code : codes) {
            StoredType type = lost ? sized(Form.UNKNOWN, 0) : read(code & 0xff, in);
            lost = type.form == Form.UNKNOWN;
            types.add(type);
        }
        return types;
    }

    private static StoredType read(int code, ByteBuffer sizes) {
        return switch (code) {
            case 1, 2 -> sized(Form.INTEGER, code);
            case 9 -> sized(Form.INTEGER, 3);
            case 3 -> sized(Form.INTEGER, 4);
            case 8 -> sized(Form.INTEGER, 8);
            case 4 -> sized(Form.FLOAT, sizes.get());
            case 5 -> sized(Form.DOUBLE, sizes.get());
            case 246 -> new StoredType(Form.DECIMAL, sizes.get(), sizes.get());
            case 16 -> sized(Form.BIT, sizes.get() + 8 * sizes.get());
            case 13 -> sized(Form.YEAR, 0);
            case 10, 14 -> sized(Form.DATE, 0);
            case 19 -> sized(Form.TIME, sizes.get());
            case 18 -> sized(Form.DATETIME, sizes.get());
            case 17 -> sized(Form.TIMESTAMP, sizes.get());
            case 11 -> sized(Form.OLD_TIME, 0);
            case 12 -> sized(Form.OLD_DATETIME, 0);
            case 7 -> sized(Form.OLD_TIMESTAMP, 0);
            case 254 -> string(sizes.get() & 0xff, sizes.get() & 0xff);
            case 15 -> sized(Form.VARCHAR, sizes.getChar());
            case 242, 252, 255 -> sized(Form.BLOB, sizes.get());
            case 245 -> sized(Form.JSON, sizes.get());
            case 141 -> sized(Form.COMPRESSED_VARCHAR, sizes.getChar());
            case 140 -> sized(Form.COMPRESSED_BLOB, sizes.get());
            default -> sized(Form.UNKNOWN, 0);
        };
    }

    /** The real type is in the first byte, with two further bits of the length, inverted. */
    private static StoredType string(int real, int length) {
        return switch (real) {
            case 247 -> sized(Form.ENUM, length);
            case 248 -> sized(Form.SET, length);
            default -> sized(Form.CHAR, length | (~real & 0x30) << 4);
        };
    }

    private static StoredType sized(Form form, int size) {
        return new StoredType(form, size, 0);
    }

    /** The length of the value that comes next. If the value starts with its length, that is consumed. */
    long length(ByteBuffer in) {
        return switch (form) {
            case INTEGER, FLOAT, DOUBLE, ENUM, SET -> size;
            case DECIMAL -> StoredNumbers.decimalBytes(size, scale);
            case BIT -> (size + 7) / 8;
            case YEAR -> 1;
            case DATE, OLD_TIME -> 3;
            case OLD_TIMESTAMP -> 4;
            case OLD_DATETIME -> 8;
            case TIME -> 3 + (size + 1) / 2;
            case TIMESTAMP -> 4 + (size + 1) / 2;
            case DATETIME -> 5 + (size + 1) / 2;
            case CHAR, VARCHAR, COMPRESSED_VARCHAR -> Wire.little(in, size > 255 ? 2 : 1);
            case BLOB, JSON, COMPRESSED_BLOB -> Wire.little(in, size);
            case UNKNOWN -> throw new IllegalArgumentException("has a type that is not known");
        };
    }
}
