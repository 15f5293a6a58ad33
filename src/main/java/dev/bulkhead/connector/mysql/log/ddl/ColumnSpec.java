package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;

/**
 * A column as a statement defines it.
 *
 * @param type in lower case, with any numbers in brackets but without labels
 * @param after the column that it is put behind
 */
record ColumnSpec(
        String name,
        String type,
        List<String> labels,
        Optional<String> charset,
        Optional<String> collation,
        Literal initial,
        Optional<String> after,
        Set<Trait> traits) {
    enum Trait {
        UNSIGNED,
        ZEROFILL,
        BINARY,
        NULL,
        NOT_NULL,
        AUTO_INCREMENT,
        ON_UPDATE,
        INVISIBLE,
        PRIMARY,
        FIRST
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Fails at any attribute that it does not know. */
    static ColumnSpec of(ColumnDefinition parsed, MaskedClause clause) throws TableChangedException {
        ColDataType type = parsed.getColDataType();
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (type.getSignedness() == ColDataType.Signedness.UNSIGNED) {
            traits.add(Trait.UNSIGNED);
        }
        if (type.isZerofill()) {
            traits.add(Trait.ZEROFILL);
        }
        if (type.isNational()) {
            throw MaskedClause.notUnderstood();
        }
        List<String> labels = new ArrayList<>();
        for (String label : Objects.requireNonNullElse(type.getArgumentsStringList(), List.<String>of())) {
            labels.add(clause.text(label));
        }
        Optional<String> charset = Optional.ofNullable(type.getCharacterSet());
        Optional<String> collation = Optional.empty();
        Optional<String> after = Optional.empty();
        Literal initial = Literal.NULL;
        Deque<String> rest = new ArrayDeque<>();
        for (String part : Objects.requireNonNullElse(parsed.getColumnSpecs(), List.<String>of())) {
            // The parser takes a collation for a part of the default before it.
            rest.addAll(List.of(part.toUpperCase(Locale.ROOT).split("(?<=COLLATE) | (?=COLLATE )", -1)));
        }
        while (!rest.isEmpty()) {
            String word = rest.remove();
            switch (word) {
                case "UNSIGNED", "ZEROFILL", "BINARY", "NULL", "AUTO_INCREMENT", "INVISIBLE", "FIRST" ->
                    traits.add(Trait.valueOf(word));
                case "NOT" -> traits.add(expect(rest, "NULL", Trait.NOT_NULL));
                case "PRIMARY" -> traits.add(expect(rest, "KEY", Trait.PRIMARY));
                case "KEY" -> traits.add(Trait.PRIMARY);
                case "ON" -> {
                    traits.add(expect(rest, "UPDATE", Trait.ON_UPDATE));
                    rest.remove();
                    skip(rest, "\\(.*");
                }
                case "DEFAULT" -> initial = clause.literal(rest.remove());
                case "CHARSET" -> charset = Optional.of(rest.remove());
                case "COLLATE" -> collation = Optional.of(rest.remove());
                case "AFTER" -> after = Optional.of(clause.text(rest.remove()));
                case "UNIQUE" -> skip(rest, "KEY");
                case "COMMENT", "CHECK" -> rest.remove();
                case "VISIBLE" -> {}
                default -> {
                    if (!word.startsWith("REFERENCES ") && !word.equals("CHECK (0)")) {
                        throw MaskedClause.notUnderstood();
                    }
                }
            }
        }
        return new ColumnSpec(
                clause.text(parsed.getColumnName()),
                type.getDataType().toLowerCase(Locale.ROOT),
                labels,
                charset,
                collation,
                initial,
                after,
                traits);
    }

    private static Trait expect(Deque<String> rest, String word, Trait trait) throws TableChangedException {
        if (!word.equals(rest.poll())) {
            throw MaskedClause.notUnderstood();
        }
        return trait;
    }

    private static void skip(Deque<String> rest, String pattern) {
        if (!rest.isEmpty() && rest.element().matches(pattern)) {
            rest.remove();
        }
    }
}
