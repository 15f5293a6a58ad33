package dev.bulkhead.connector;

import dev.bulkhead.connector.sql.Excerpt;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A value of a type, and the sinks that cannot hold it.
 *
 * @param literal spells the value in the source's SQL
 * @param spellings the texts in which a database may show that same value
 */
record Sample(
        Family family, String type, Function<Product, String> literal, List<String> spellings, Set<Product> refusers) {
    /** Says which differences between two texts are only a matter of spelling. */
    enum Family {
        NUMBER,
        SINGLE,
        TEXT,
        PADDED,
        JSON,
        BYTES,
        TIME;

        String normal(String text) {
            return switch (this) {
                case NUMBER -> number(text);
                case SINGLE -> Float.toString(Float.parseFloat(number(text)));
                case PADDED -> text.stripTrailing();
                case JSON -> text.replace(" ", "");
                case TIME ->
                    text.replaceFirst("\\+0?0(:00)?", "")
                            .replaceFirst("(\\.\\d*?)0*( BC)?$", "$1$2")
                            .replaceFirst("\\.( BC)?$", "$1")
                            .replaceFirst("^(\\d:)", "0$1");
                case TEXT, BYTES -> text;
            };
        }

        private static String number(String text) {
            return switch (text) {
                case "t", "TRUE" -> "1";
                case "f", "FALSE" -> "0";
                case "NaN", "0E0/0E0" -> "NaN";
                case "Infinity", "1E0/0" -> "Infinity";
                case "-Infinity", "-1E0/0" -> "-Infinity";
                default -> new BigDecimal(text).stripTrailingZeros().toString();
            };
        }
    }

    static Sample number(String type, String value) {
        return of(Family.NUMBER, type, value);
    }

    static Sample single(String type, String value) {
        return of(Family.SINGLE, type, value);
    }

    static Sample text(String type, String value) {
        return of(Family.TEXT, type, value);
    }

    static Sample padded(String type, String value) {
        return of(Family.PADDED, type, value);
    }

    static Sample json(String type, String value) {
        return of(Family.JSON, type, value);
    }

    static Sample time(String type, String value) {
        return of(Family.TIME, type, value);
    }

    static Sample bytes(String type, String hex) {
        return new Sample(Family.BYTES, type, product -> product.bytes(hex), List.of(hex), Set.of());
    }

    private static Sample of(Family family, String type, String value) {
        return new Sample(family, type, product -> product.literal(value), List.of(value), Set.of());
    }

    Sample written(String sql) {
        return new Sample(family, type, product -> sql, spellings, refusers);
    }

    Sample shownAs(String spelling) {
        return new Sample(
                family,
                type,
                literal,
                Stream.concat(spellings.stream(), Stream.of(spelling)).toList(),
                refusers);
    }

    Sample refusedBy(Product... sinks) {
        return new Sample(family, type, literal, spellings, Set.of(sinks));
    }

    boolean matches(String shown) {
        return spellings.stream().anyMatch(spelling -> family.normal(spelling).equals(family.normal(shown)));
    }

    @Override
    public String toString() {
        return type + " " + Excerpt.of(spellings.get(0));
    }
}
