package dev.bulkhead.connector.mysql.binlog.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.catalog.RowTranscoder;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Chooses how a column's values are read, by its type in the catalog and in the binary log. */
final class ValueReaders {

    /** The server's latin1 is Windows-1252, whose five gaps stand for themselves. */
    private static final String LATIN1 = IntStream.range(0, 256)
            .mapToObj(code -> new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                    .replace('\uFFFD', (char) code))
            .collect(joining());

    private static final Map<String, Integer> INTEGERS =
            Map.of("tinyint", 1, "smallint", 2, "mediumint", 3, "int", 4, "bigint", 8);

    private static final Map<String, Integer> FIXED = Map.of("uuid", 16, "inet6", 16, "inet4", 4);

    private ValueReaders() {}

    /** Empty if the two types do not agree. */
    static Optional<ValueReader> of(CatalogColumn column, StoredType stored, boolean mariaDb) {
        // MariaDB prints a negative zero without its sign.
        DoubleUnaryOperator shown = number -> mariaDb && number == 0 ? 0 : number;
        NativeType type = NativeType.parse(column.type());
        int size = stored.size();
        boolean samePlaces = type.length() == size;
        return switch (stored.form()) {
            case INTEGER ->
                spelled(
                        INTEGERS.getOrDefault(type.name(), 0) == size,
                        in -> StoredNumbers.integer(in, size, type.unsigned()));
            case FLOAT ->
                spelled(type.is("float"), in -> StoredNumbers.approximate(shown.applyAsDouble(in.getFloat())));
            case DOUBLE ->
                spelled(
                        type.is("double"),
                        in -> type.decimals() < 0
                                ? StoredNumbers.approximate(shown.applyAsDouble(in.getDouble()))
                                : StoredNumbers.fixed(in.getDouble(), type.decimals()));
            case DECIMAL ->
                spelled(
                        type.is("decimal") && samePlaces && Math.max(0, type.decimals()) == stored.scale(),
                        in -> StoredNumbers.decimal(in, size, stored.scale()));
            case BIT ->
                spelled(type.is("bit") && samePlaces, in -> Long.toUnsignedString(Wire.big(in, in.remaining())));
            case YEAR -> spelled(type.is("year"), in -> StoredTimes.year(in, type.length() == 2));
            case DATE -> spelled(type.is("date"), StoredTimes::date);
            case TIME -> spelled(type.is("time") && samePlaces, in -> StoredTimes.time(in, size));
            case DATETIME -> spelled(type.is("datetime") && samePlaces, in -> StoredTimes.datetime(in, size));
            case TIMESTAMP -> spelled(type.is("timestamp") && samePlaces, in -> StoredTimes.timestamp(in, size));
            case OLD_TIME -> spelled(type.is("time") && samePlaces, StoredTimes::oldTime);
            case OLD_DATETIME -> spelled(type.is("datetime") && samePlaces, StoredTimes::oldDatetime);
            case OLD_TIMESTAMP -> spelled(type.is("timestamp") && samePlaces, StoredTimes::oldTimestamp);
            case ENUM -> spelled(type.is("enum"), in -> label(column, type, (int) Wire.little(in, size)));
            case SET -> spelled(type.is("set"), in -> members(column, type, Wire.little(in, size)));
            case JSON -> spelled(type.is("json"), BinaryJson::text);
            case CHAR -> fixed(column, type, size);
            case VARCHAR, BLOB -> varying(column, type, ValueReaders::rest);
            case COMPRESSED_VARCHAR, COMPRESSED_BLOB -> varying(column, type, ValueReaders::expanded);
            case UNKNOWN -> Optional.empty();
        };
    }

    private static Optional<ValueReader> spelled(boolean agrees, Function<ByteBuffer, String> text) {
        return agrees ? plain(in -> text.apply(in).getBytes(UTF_8)) : Optional.empty();
    }

    private static Optional<ValueReader> plain(Function<ByteBuffer, byte[]> text) {
        return Optional.of(new ValueReader(text, Optional.empty()));
    }

    /** The log leaves out the padding. */
    private static Optional<ValueReader> fixed(CatalogColumn column, NativeType type, int size) {
        if (type.is("char")) {
            return text(column, ValueReaders::rest);
        }
        Function<ByteBuffer, byte[]> padded = in -> Arrays.copyOf(rest(in), size);
        if (FIXED.getOrDefault(type.name(), -1) == size) {
            return Optional.of(new ValueReader(
                    padded, Optional.of(new ValueReader.Conversion("CAST(b AS " + type.name() + ")", "FALSE"))));
        }
        return type.is("binary") && type.length() == size ? plain(padded) : Optional.empty();
    }

    private static Optional<ValueReader> varying(
            CatalogColumn column, NativeType type, Function<ByteBuffer, byte[]> bytes) {
        if (type.dataType().kind() == Kind.VARBINARY) {
            return plain(bytes);
        }
        return type.is("varchar") || type.isLob() ? text(column, bytes) : Optional.empty();
    }

    /** Java's tables of other character sets differ from the server's, and from each other in each version. */
    private static Optional<ValueReader> text(CatalogColumn column, Function<ByteBuffer, byte[]> bytes) {
        String charset = Syntax.charsetOf(Objects.requireNonNullElse(column.collation(), "utf8mb4"));
        if (charset.startsWith("utf8")) {
            return plain(bytes);
        }
        if (charset.equals("latin1")) {
            return plain(bytes.andThen(ValueReaders::fromLatin1));
        }
        if (charset.equals("ascii")) {
            return plain(bytes.andThen(ValueReaders::requireAscii));
        }
        String text = "CONVERT(b USING " + charset + ")";
        String unfaithful = "CAST(" + text + " AS BINARY) <> b OR " + RowTranscoder.lacksCharacters(text);
        return Optional.of(new ValueReader(bytes, Optional.of(new ValueReader.Conversion(text, unfaithful))));
    }

    private static byte[] requireAscii(byte[] bytes) {
        for (byte letter : bytes) {
            if (letter < 0) {
                throw new IllegalArgumentException("is not ASCII");
            }
        }
        return bytes;
    }

    private static byte[] fromLatin1(byte[] bytes) {
        char[] letters = new char[bytes.length];
        for (int at = 0; at < letters.length; at++) {
            letters[at] = LATIN1.charAt(bytes[at] & 0xff);
        }
        return new String(letters).getBytes(UTF_8);
    }

    private static byte[] rest(ByteBuffer in) {
        return Wire.take(in, in.remaining());
    }

    /** A value that was not worth compressing follows a zero. */
    private static byte[] expanded(ByteBuffer in) {
        if (in.hasRemaining() && in.get(in.position()) != 0) {
            return Wire.inflate(in);
        }
        Wire.skip(in, Math.min(1, in.remaining()));
        return rest(in);
    }

    /** The catalog shows a question mark for a character outside the first plane, and garbles bytes. */
    private static String label(CatalogColumn column, NativeType type, int number) {
        if (number == 0) {
            return "";
        }
        String label = number > type.labels().size() ? null : type.labels().get(number - 1);
        String collation = Objects.requireNonNullElse(column.collation(), "binary");
        if (label == null
                || (label.contains("?") && !collation.matches("(utf8mb3|utf8|latin1)_.*"))
                || (collation.equals("binary") && !label.matches("\\w*"))) {
            throw new IllegalArgumentException("has a label that the catalog does not give");
        }
        return label;
    }

    /** The server writes no comma after an empty label at the start. */
    private static String members(CatalogColumn column, NativeType type, long bits) {
        StringBuilder text = new StringBuilder();
        for (long left = bits; left != 0; left &= left - 1) {
            text.append(text.isEmpty() ? "" : ",").append(label(column, type, Long.numberOfTrailingZeros(left) + 1));
        }
        return text.toString();
    }
}
