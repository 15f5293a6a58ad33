package dev.bulkhead.connector.sql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Evolution;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The columns that a copy first adds to an existing target. There are none unless the job asks for that. */
record MissingColumns(
        Workshop shop, TableSchema table, Destination destination, ExistingTable target, List<Column> columns) {
    /** Refuses a column that cannot be added, and tells of the others. */
    static MissingColumns of(Workshop shop, TableSchema table, Destination destination, ExistingTable target) {
        Identifiers names = shop.dialect().identifiers();
        List<Column> columns = table.columns().stream()
                .filter(column -> destination.evolution().addsColumns()
                        && ColumnMatch.find(names.fit(destination.rename(column.name())), target.columns())
                                .isEmpty())
                .toList();
        MissingColumns missing = new MissingColumns(shop, table, destination, target, columns);
        if (!columns.isEmpty()) {
            missing.review();
        }
        return missing;
    }

    private void review() {
        for (Column column : columns) {
            if (table.key().contains(column.name()) && !destination.replacesRows()) {
                throw Refusal.ofTable(
                        "the target " + destination.target() + " has no column " + column.name()
                                + ", and sink.evolve does not add a part of the key, since the target's rows would have none",
                        "Add and fill the column at the target, or replace its rows with DROP_DATA");
            }
        }
        // It refuses a column for which the sink has no type.
        shop.dialect().design(table.reshaped(columns, Optional.empty(), table.prerequisites()), destination);
        shop.warnings()
                .warn(
                        table.path(),
                        "sink.evolve adds "
                                + columns.stream()
                                        .map(Column::name)
                                        .collect(
                                                joining(", ", columns.size() == 1 ? "the column " : "the columns ", ""))
                                + " to " + destination.target() + ", with NULL in the rows that are not copied.");
    }

    /** The table as far as the target has its columns now. */
    TableSchema remainder() {
        if (columns.isEmpty()) {
            return table;
        }
        List<Column> held = table.columns().stream()
                .filter(column -> !columns.contains(column))
                .toList();
        boolean keyed = columns.stream().map(Column::name).noneMatch(table.key()::contains);
        return table.reshaped(held, table.primaryKey().filter(any -> keyed), table.prerequisites());
    }

    /** Commits each column, and returns the target as it then is. One that a crashed run has added is simply not missing. */
    ExistingTable add(Connection connection) throws SQLException {
        if (columns.isEmpty()) {
            return target;
        }
        // The job has asked for this DDL, whatever it does about later schema changes.
        Destination willing = destination.evolving(Evolution.USUAL);
        List<Column> formulasLast = columns.stream()
                .sorted(Comparator.comparing(column -> column.generator() instanceof Generator.Computed))
                .toList();
        for (Column column : formulasLast) {
            // A counter would give the old rows numbers that are not the source's.
            Column plain = column.generator() instanceof Generator.Counter ? column.generatedBy(null) : column;
            Remodelling.apply(
                    shop, connection, new SchemaChange.AddColumn(plain.nullable(), Optional.empty()), table, willing);
        }
        return shop.dialect().describe(connection, destination.target());
    }
}
