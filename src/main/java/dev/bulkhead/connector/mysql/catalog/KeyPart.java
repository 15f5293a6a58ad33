package dev.bulkhead.connector.mysql.catalog;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Kind;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A key column by which a table is cut.
 *
 * @param fetch gives a bound as text, which {@code before} and {@code after} make a literal
 * @param spelling a pattern for that text, which lets nothing through that could end the literal
 */
public record KeyPart(String name, NativeType type, String fetch, String before, String spelling, String after) {
    private static final String HEX = "(?:[0-9A-F]{2})*+";

    public static Optional<KeyPart> of(CatalogColumn column) {
        String name = Syntax.NAMES.quote(column.name());
        NativeType type = NativeType.parse(column.type());
        Kind kind = type.dataType().kind();
        String collation = column.collation();
        if (type.is("set") || type.is("year") || kind == Kind.REAL || kind == Kind.DOUBLE) {
            return Optional.empty();
        }
        if (type.is("enum") || kind.isBits() || kind.isNumber()) {
            return Optional.of(new KeyPart(name, type, name + " + 0", "", "-?\\d+(?:\\.\\d+)?", ""));
        }
        if (kind.isText() && collation != null) {
            String introducer = "_" + Syntax.charsetOf(collation) + " x'";
            return Optional.of(new KeyPart(name, type, "HEX(" + name + ")", introducer, HEX, "' COLLATE " + collation));
        }
        return Optional.of(
                kind.isBytes()
                        ? new KeyPart(name, type, "HEX(" + name + ")", "x'", HEX, "'")
                        : new KeyPart(name, type, "CAST(" + name + " AS CHAR)", "'", "[-:. \\p{XDigit}]+", "'"));
    }

    public String compare(String operator, String bound) {
        return isListed(operator)
                ? comparePlace(name, type, operator, Integer.parseInt(bound))
                : name + " " + operator + " " + before + bound + after;
    }

    /** A pattern for all that {@link #compare} writes with this operator. */
    public String grammar(String operator) {
        return isListed(operator)
                ? "(?:FALSE|" + Pattern.quote(name + " IN (") + "\\d+(?:, \\d+)*+\\))"
                : Pattern.quote(name + " " + operator + " " + before) + spelling + Pattern.quote(after);
    }

    private boolean isListed(String operator) {
        return type.is("enum") && !operator.equals("=");
    }

    /** The server uses an index for a list of an enum's values, but not for a range of them. */
    static String comparePlace(String name, NativeType type, String operator, int place) {
        int gap = operator.endsWith("=") ? 0 : 1;
        IntStream places = operator.startsWith(">")
                ? IntStream.rangeClosed(place + gap, type.labels().size())
                : IntStream.rangeClosed(0, place - gap);
        String list = places.mapToObj(Integer::toString).collect(joining(", "));
        return list.isEmpty() ? "FALSE" : name + " IN (" + list + ")";
    }
}
