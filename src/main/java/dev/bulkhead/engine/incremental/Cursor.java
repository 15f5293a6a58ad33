package dev.bulkhead.engine.incremental;

import dev.bulkhead.job.Incremental;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.RowFilter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * A table's incremental column, and how it is read.
 *
 * @param keyed whether a row that is read again replaces its copy, rather than doubling it
 * @param unique whether the column is the whole key, so that no row can tie with the mark
 */
public record Cursor(Column column, Scale scale, BigDecimal overlap, boolean keyed, boolean unique) {

    /** Fails the table if the settings do not suit it. */
    public static Cursor of(Incremental settings, TableSchema table, boolean keyed) {
        Column column = table.column(settings.column())
                .orElseThrow(() -> Refusal.ofTable(
                        "incremental.column " + settings.column() + " does not exist; the table has "
                                + String.join(", ", table.columnNames()),
                        "Correct incremental.column in the job file"));
        Scale scale = Scale.of(column);
        settings.overlap().ifPresent(overlap -> requireFitting(overlap, column, scale, keyed));
        return new Cursor(
                column,
                scale,
                settings.overlap().map(Incremental.Overlap::amount).orElse(BigDecimal.ZERO),
                keyed,
                table.key().equals(List.of(column.name())));
    }

    private static void requireFitting(Incremental.Overlap overlap, Column column, Scale scale, boolean keyed) {
        if (!keyed) {
            throw Refusal.ofTable(
                    "there is no key, so the rows that incremental.overlap reads again would be doubled",
                    "Remove incremental.overlap, or give the table or its target a primary key");
        }
        if (overlap.isDuration() != scale.isTime()) {
            throw Refusal.ofTable(
                    "incremental.overlap is a " + (overlap.isDuration() ? "duration" : "number") + ", but column "
                            + column.name() + " is of type " + column.nativeType(),
                    scale.isTime() ? "Give the overlap a unit, as in 10m" : "Give the overlap as a number, as in 1000");
        }
    }

    /** Whether the mark was made with the same kind of values, and with a key just if there is one now. */
    public boolean goesOnFrom(Mark mark) {
        return mark.keyed() == keyed && mark.scale().equals(scale.name());
    }

    /** What its user has to know. */
    public String caveat() {
        return keyed
                ? "Only rows with a newer incremental.column are copied after the first run. Deletes are not carried."
                : "There is no key, so rows with a higher incremental.column are appended after the first run. A row that is committed late, ties with a copied one or has NULL there is missed. Deletes are not carried.";
    }

    private boolean isNullable() {
        return column.nullability() != Column.Nullability.NOT_NULL;
    }

    /** The rows to read after a run that got to this value; empty for all. */
    Optional<RowFilter> after(String value) {
        if (overlap.signum() == 0) {
            return Optional.of(above(value, keyed && !unique));
        }
        return scale.atOrBefore(scale.place(value).orElseThrow().subtract(overlap))
                .map(start -> above(start, true));
    }

    RowFilter above(String value, boolean inclusive) {
        return new RowFilter.Above(List.of(column.name()), List.of(value), inclusive);
    }

    RowFilter below(String value, boolean inclusive) {
        return new RowFilter.Below(List.of(column.name()), List.of(value), inclusive);
    }

    RowFilter orNull(RowFilter filter) {
        return isNullable() ? new RowFilter.Either(filter, new RowFilter.IsNull(column.name())) : filter;
    }

    RowFilter nothing() {
        return new RowFilter.KeyIn(List.of(column.name()), List.of());
    }
}
