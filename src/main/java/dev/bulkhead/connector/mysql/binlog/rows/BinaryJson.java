package dev.bulkhead.connector.mysql.binlog.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** Prints MySQL's binary JSON, letter for letter as the server does. */
final class BinaryJson {

    private static final int LITERAL = 4;
    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final int BASE64_LINE = 76;

    private final StringBuilder text = new StringBuilder();

    private BinaryJson() {}

    /** A column that was given no value is empty. */
    static String text(ByteBuffer in) {
        if (!in.hasRemaining()) {
            return "null";
        }
        BinaryJson json = new BinaryJson();
        json.value(in.get(), in);
        return json.text.toString();
    }

    private void value(int type, ByteBuffer in) {
        switch (type) {
            case 0, 1, 2, 3 -> container(in, type < 2, type % 2 == 0 ? 2 : 4);
            case LITERAL -> text.append(LITERALS.get(in.get()));
            case 5, 6, 7, 8, 9, 10 -> text.append(StoredNumbers.integer(in, 2 << ((type - 5) / 2), type % 2 == 0));
            case 11 -> {
                String number = StoredNumbers.approximate(in.getDouble());
                text.append(number).append(number.contains(".") || number.contains("e") ? "" : ".0");
            }
            case 12 -> string(counted(in));
            case 15 -> opaque(in.get() & 0xff, counted(in));
            default -> throw new IllegalArgumentException("has a JSON value of an unknown type");
        }
    }

    /** A count and a size, an entry for each key, and one for each value. Offsets count from the start. */
    private void container(ByteBuffer in, boolean object, int width) {
        int start = in.position();
        int count = (int) Wire.little(in, width);
        int keys = start + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        text.append(object ? '{' : '[');
        for (int item = 0; item < count; item++) {
            text.append(item > 0 ? ", " : "");
            if (object) {
                int offset = (int) Wire.little(in.position(keys + item * (width + 2)), width);
                int length = in.getChar();
                string(Wire.take(in.position(start + offset), length));
                text.append(": ");
            }
            int type = in.position(values + item * (width + 1)).get();
            boolean inline = type >= LITERAL && type <= (width == 2 ? 6 : 8);
            value(type, inline ? in : in.position(start + (int) Wire.little(in, width)));
        }
        text.append(object ? '}' : ']');
    }

    /** The length has seven bits in each byte. */
    private static byte[] counted(ByteBuffer in) {
        long length = 0;
        byte part = -1;
        for (int shift = 0; part < 0; shift += 7) {
            part = in.get();
            length |= (part & 0x7fL) << shift;
        }
        return Wire.take(in, length);
    }

    private void string(byte[] utf8) {
        String plain = new String(utf8, UTF_8);
        if (plain.indexOf('\uFFFD') >= 0 && !Arrays.equals(plain.getBytes(UTF_8), utf8)) {
            throw new IllegalArgumentException("has a JSON string that is not UTF-8");
        }
        text.append('"');
        for (int at = 0; at < plain.length(); at++) {
            char letter = plain.charAt(at);
            int escape = "\"\\\b\f\n\r\t".indexOf(letter);
            if (escape >= 0) {
                text.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (letter < ' ') {
                text.append("\\u").append(HexFormat.of().toHexDigits(letter));
            } else {
                text.append(letter);
            }
        }
        text.append('"');
    }

    /** A value of one of SQL's own types. */
    private void opaque(int type, byte[] bytes) {
        ByteBuffer in = Wire.of(bytes);
        if (type == 246) {
            text.append(StoredNumbers.decimal(in, in.get(), in.get()));
        } else if (type == 253) {
            string(bytes);
        } else {
            text.append('"')
                    .append(
                            switch (type) {
                                case 10 ->
                                    StoredTimes.packedDatetime(in.getLong(), 0).substring(0, 10);
                                case 11 -> StoredTimes.packedTime(in.getLong(), 6);
                                case 7, 12 -> StoredTimes.packedDatetime(in.getLong(), 6);
                                default ->
                                    "base64:type" + type + ":"
                                            + Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'})
                                                    .encodeToString(bytes)
                                                    .replace("\n", "\\n");
                            })
                    .append('"');
        }
    }
}
