package dev.bulkhead.connector.mysql.log.ddl;

import java.util.List;
import java.util.Optional;

/** A part of an ALTER TABLE that concerns what a {@code Lineage} has. Names are spelled as in the statement. */
sealed interface Clause {
    /** One about a column. If it is {@code conditional}, it has IF EXISTS or IF NOT EXISTS. */
    sealed interface OfColumn extends Clause {
        String column();

        boolean conditional();
    }

    record Add(ColumnSpec spec, boolean conditional) implements OfColumn {
        @Override
        public String column() {
            return spec.name();
        }
    }

    record Drop(String column, boolean conditional) implements OfColumn {}

    /** CHANGE or MODIFY. */
    record Change(String column, ColumnSpec spec, boolean conditional) implements OfColumn {}

    record Rename(String column, String to, boolean conditional) implements OfColumn {}

    /** Dropping a default gives {@link Literal#NULL}. */
    record SetDefault(String column, Literal value, boolean conditional) implements OfColumn {}

    record AddKey(List<KeyColumn> parts) implements Clause {}

    /** The primary key too, or an index that only loses its name. */
    record DropIndex(String name) implements Clause {}

    /** The default for columns that are defined from now on. */
    record SetCollation(Optional<String> charset, Optional<String> collation) implements Clause {}
}
