package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Syntax;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Knows the changes of a column's type that leave each of its values as it is. */
final class Retyping {
    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "mediumint", "int", "bigint");
    private static final List<Integer> DIGITS = List.of(3, 5, 8, 10, 20);
    private static final Map<String, Integer> LENGTH_BYTES = Map.of("tiny", 1, "", 2, "medium", 3, "long", 4);
    private static final Set<String> WITHIN_UNICODE = Set.of("utf8", "utf8mb3", "latin1");

    private Retyping() {}

    /** With {@code strict}, the server has refused to change an integer that does not fit. */
    static boolean keepsValues(CatalogColumn before, CatalogColumn after, boolean strict) {
        NativeType from = NativeType.parse(before.type());
        NativeType to = NativeType.parse(after.type());
        if (isSame(before, after)) {
            return true;
        }
        boolean signFits = from.unsigned() || !to.unsigned();
        int size = INTEGERS.indexOf(from.name());
        if (size >= 0 && to.is("decimal")) {
            return signFits && to.length() - to.decimals() >= DIGITS.get(size);
        } else if (size >= 0) {
            int room = INTEGERS.indexOf(to.name()) - size;
            return INTEGERS.contains(to.name())
                    && (strict || (signFits && room >= (from.unsigned() == to.unsigned() ? 0 : 1)));
        }
        return switch (from.name()) {
            case "decimal" ->
                to.is("decimal")
                        && signFits
                        && to.decimals() >= from.decimals()
                        && to.length() - to.decimals() >= from.length() - from.decimals();
            case "time", "datetime", "timestamp" -> to.is(from.name()) && to.length() >= from.length();
            case "varbinary", "tinyblob", "blob", "mediumblob" ->
                to.name().matches("varbinary|.*blob") && capacity(to) >= capacity(from);
            default -> from.dataType().kind().isText() && keepsText(from, charset(before), to, charset(after));
        };
    }

    /** Whether two columns store the same values in the same way. */
    static boolean isSame(CatalogColumn one, CatalogColumn other) {
        return essence(one).equals(essence(other)) && charset(one).equals(charset(other));
    }

    /** Without an integer's display width, which only {@code tinyint(1)} gives a meaning. */
    private static NativeType essence(CatalogColumn column) {
        return NativeType.parse(column.type().replaceFirst("^(?!tinyint\\(1\\))(\\w*int|year)\\(\\d+\\)", "$1"));
    }

    private static String charset(CatalogColumn column) {
        return Syntax.charsetOf(Objects.toString(column.collation(), ""));
    }

    private static boolean keepsText(NativeType from, String oldCharset, NativeType to, String newCharset) {
        boolean recoded = !oldCharset.equals(newCharset);
        if (recoded && !(newCharset.equals("utf8mb4") && WITHIN_UNICODE.contains(oldCharset))) {
            return false;
        }
        int letters = from.dataType().size();
        return switch (to.name()) {
            case "enum" -> from.is("enum") && to.labels().containsAll(from.labels());
            case "set" ->
                from.is("set")
                        && to.labels().stream()
                                .filter(from.labels()::contains)
                                .toList()
                                .equals(from.labels());
            case "char" -> from.is("char") && to.length() >= letters;
            case "varchar" -> !from.isLob() && to.length() >= letters;
            case "tinytext", "text", "mediumtext", "longtext" ->
                capacity(to)
                        >= (from.isLob()
                                ? capacity(from) * (recoded && oldCharset.equals("latin1") ? 3 : 1)
                                : 4L * letters);
            default -> false;
        };
    }

    /** Of a type of bytes, or a large one of text, in bytes. */
    static long capacity(NativeType type) {
        Integer bytes = type.isLob() ? LENGTH_BYTES.get(type.name().replaceFirst("text|blob", "")) : null;
        return bytes == null ? type.length() : (1L << (8 * bytes)) - 1;
    }
}
