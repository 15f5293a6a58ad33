package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds a source's columns in a target that is being changed. */
record HeldColumns(Remodeller remodeller, TableSchema table, Destination destination, Identifiers names) {
    static TargetColumn typeOf(Column held) {
        return TargetColumn.of(held.name(), held.type(), held.nativeType());
    }

    /** The name that a created column would have. */
    String nameOf(String column) {
        return names.fit(destination.rename(column));
    }

    /** By its exact name, or else ignoring case. */
    Optional<Column> find(String column) throws SQLException {
        List<Column> alike = remodeller.columns().stream()
                .filter(held -> mayBe(column, held.name()))
                .toList();
        return alike.stream()
                .filter(held -> alike.size() == 1 || held.name().equals(nameOf(column)))
                .findFirst();
    }

    Column require(String column) throws SQLException {
        return find(column)
                .orElseThrow(() -> Refusal.ofTable(
                        "the target " + destination.target() + " has no column " + nameOf(column),
                        "Add the column at the target"));
    }

    /** A name in another case will do, unless it is that of another of the table's columns. */
    boolean mayBe(String column, String held) {
        return held.equals(nameOf(column))
                || (held.equalsIgnoreCase(nameOf(column))
                        && table.columnNames().stream().map(this::nameOf).noneMatch(held::equals));
    }
}
