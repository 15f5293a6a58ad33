package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A column of a followed table.
 *
 * @param number stays with it under any name, and is never given to another
 * @param version differs once it has been altered in any way, even to the type that it had
 * @param type with the modifier, as the log announces it. The {@code column} may have a wider one already
 * @param omitted whether it is generated, and the log does not have its values
 */
public record Field(
        int number, String version, long type, int modifier, boolean omitted, Column column, Values values) {
    /**
     * What follows from a column's type.
     *
     * @param family the same for types that spell each stored value alike
     * @param labels all that it can hold, if it is an enum or an array of one
     * @param stamps see {@code TypeStamps.of}
     */
    public record Values(long family, Set<Trait> traits, List<String> labels, List<String> stamps) {}

    /** See {@link Description}. */
    enum Trait {
        AMOUNT,
        ORDINARY,
        WRAPPED_ENUM;

        static Set<Trait> of(String column, Description table) {
            return Stream.of(values())
                    .filter(trait -> trait.columns(table).contains(column))
                    .collect(Collectors.toSet());
        }

        private Set<String> columns(Description table) {
            return switch (this) {
                case AMOUNT -> table.amounts();
                case ORDINARY -> table.ordinary();
                case WRAPPED_ENUM -> table.wrappedEnums();
            };
        }
    }

    String name() {
        return column.name();
    }

    Optional<Generator> formula() {
        return Optional.ofNullable(column.generator()).filter(Generator.Computed.class::isInstance);
    }

    boolean hasTypeOf(Announcement.Item item) {
        return type == item.type() && modifier == item.modifier();
    }

    Field as(Announcement.Item item) {
        return new Field(number, version, item.type(), item.modifier(), false, column.named(item.name()), values);
    }

    Field with(Column other, Values held) {
        return new Field(number, version, type, modifier, omitted, other, held);
    }

    Field with(Column.Nullability nulls) {
        return with(
                new Column(name(), column.type(), column.nativeType(), nulls, column.collation(), column.generator()),
                values);
    }
}
