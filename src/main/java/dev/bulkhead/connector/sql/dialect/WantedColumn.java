package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's column, and what a created table would have for it.
 *
 * @param table has the column
 * @param exact whether the database is sure to create that very type
 */
public record WantedColumn(TableSchema table, Column source, TargetColumn target, boolean exact) {
    public static WantedColumn of(Column column, TableSchema table, Destination destination, SinkDialect dialect) {
        TableSchema shaped = with(column, table);
        TableDesign design = dialect.design(shaped, destination);
        return new WantedColumn(
                shaped,
                column,
                design.columns().get(shaped.columns().indexOf(column)),
                design.knowsItsTypes() && destination.types().of(column).isEmpty());
    }

    public WantedColumn generatedBy(@Nullable Generator generator) {
        Column column = source.generatedBy(generator);
        return new WantedColumn(with(column, table), column, target, exact);
    }

    /** The column takes the place of the table's of that name, or else comes last. */
    private static TableSchema with(Column column, TableSchema table) {
        List<Column> columns = new ArrayList<>(table.columns());
        columns.replaceAll(other -> other.name().equals(column.name()) ? column : other);
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return table.reshaped(columns, table.primaryKey(), table.prerequisites());
    }
}
