package dev.bulkhead.connector.postgres.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.connector.postgres.catalog.PgOperand;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.FilterSql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Selection;
import java.util.List;
import java.util.Optional;

/** Writes the statements that read a selection. */
public record Scan(Selection selection, Optional<Relation> relation, Description description) {

    /** What follows {@code FROM}. The user's SQL gets lines of its own, since it may end in a comment. */
    static String source(Selection selection, Optional<Relation> relation, String range) {
        String from = relation.map(Relation::from)
                .orElseGet(
                        () -> "(\n" + selection.query().orElseThrow().replaceFirst("[;\\s]++$", "") + "\n) AS query");
        String conditions = FilterSql.all(
                selection.where().map(where -> "(\n" + where + "\n)").orElse(""), range);
        return conditions.isEmpty() ? from : from + " WHERE " + conditions;
    }

    public TableSchema schema() {
        return description.select(selection);
    }

    /** What a row of the selection has to meet to be in the chunk; empty for nothing. */
    public String condition(Chunk chunk) {
        if (chunk.filters().isEmpty()) {
            return chunk.range();
        }
        FilterSql filters = new FilterSql(schema(), column -> PgOperand.of(column, description), true);
        return FilterSql.all(chunk.range(), filters.of(chunk.filters()));
    }

    String highest(String column, Chunk chunk) {
        String condition = FilterSql.all(condition(chunk), Pg.quote(column) + " IS NOT NULL");
        return select(List.of(schema().require(column)), RowFormat.TEXT, condition) + " ORDER BY 1 DESC LIMIT 1";
    }

    String select(List<Column> columns, RowFormat format, String range) {
        String values = columns.stream()
                .map(column -> Pg.quote(column.name()) + (isCast(column, format) ? "::numeric" : ""))
                .collect(joining(", "));
        return "SELECT " + values + " FROM " + source(selection, relation, range);
    }

    public String copy(RowLayout layout, String range) {
        String options = layout.format().equals(Pg.BINARY) ? " TO STDOUT (FORMAT binary)" : " TO STDOUT";
        if (range.isEmpty() && isPlain(layout)) {
            return "COPY " + Pg.quote(selection.path())
                    + Pg.columnList(layout.columns().stream().map(Column::name).toList()) + options;
        }
        return "COPY (" + select(layout.columns(), layout.format(), range) + ")" + options;
    }

    /** Whether {@code COPY} can read the table itself, which spares the server its planner and executor. */
    private boolean isPlain(RowLayout layout) {
        return relation.filter(found -> found.kind() == 'r').isPresent()
                && selection.where().isEmpty()
                && layout.columns().stream().noneMatch(column -> isCast(column, layout.format()))
                && description.schema().columns().stream()
                        .noneMatch(column -> column.generator() instanceof Generator.Computed);
    }

    private boolean isCast(Column column, RowFormat format) {
        return format.equals(RowFormat.TEXT) && description.amounts().contains(column.name());
    }
}
