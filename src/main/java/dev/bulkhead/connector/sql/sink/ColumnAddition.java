package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.connector.sql.fit.ValueFit;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Evolution;
import java.sql.SQLException;
import java.util.Optional;

/** Adds a column. Each step looks at what the target has, so that a second try finishes what a crash has left. */
record ColumnAddition(Alterations ddl, HeldColumns held, WantedColumn wanted) {
    void apply(Optional<String> fill) throws SQLException {
        requireOwnName();
        Remodeller remodeller = held.remodeller();
        ColumnAspects aspects = new ColumnAspects(ddl, held, wanted);
        Destination destination = ddl.destination();
        boolean required = remodeller.requires(wanted)
                && !destination.merged()
                && destination.evolution().behavior() != Evolution.Behavior.LENIENT;
        boolean filled = false;
        if (held.find(wanted.source().name()).isEmpty()) {
            // A type that is only a guess cannot tell how to spell the fill, or whether it would be changed.
            Optional<String> value =
                    fill.isPresent() && wanted.exact() && !wanted.target().computed()
                            ? fitted(fill.get(), wanted.target())
                            : Optional.empty();
            filled = value.isPresent() && remodeller.addFilled(wanted, value.get(), required);
            if (!filled) {
                remodeller.add(wanted);
            }
        }
        Column column = aspects.column();
        if (column.generator() instanceof Generator.Computed) {
            return;
        }
        if (!filled && fill.isPresent()) {
            fill(column, fill.get());
        }
        if (wanted.source().generator() instanceof Generator.Computed) {
            ddl.leftOut("the formula of column " + wanted.source().name(), "its values are copied");
        } else if (!ddl.areForbidden() || fill.isPresent()) {
            aspects.replaceGenerator(defaultingTo(fill));
        }
        if (required && column.nullability() == Column.Nullability.NULLABLE && !ddl.areForbidden()) {
            forbidNull(aspects, column);
        }
        aspects.count();
    }

    /** The column holds the same values without it, and some databases cannot add it. */
    private void forbidNull(ColumnAspects aspects, Column column) throws SQLException {
        String what = "NOT NULL on column " + wanted.source().name();
        if (ddl.anyRow(held.names().quote(column.name()) + " IS NULL")) {
            ddl.leftOut(what, "some of the target's rows have no value");
            return;
        }
        try {
            aspects.forbidNull();
        } catch (Refusal refusal) {
            if (refusal.scope() != Scope.TABLE) {
                throw refusal;
            }
            ddl.leftOut(what, String.valueOf(refusal.getMessage()));
        }
    }

    /** Otherwise the fill would overwrite the other column. */
    private void requireOwnName() {
        for (String other : held.table().columnNames()) {
            if (!other.equals(wanted.source().name())
                    && held.table().column(wanted.source().name()).isPresent()
                    && held.nameOf(other).equals(wanted.target().name())) {
                throw ColumnMatch.twins(wanted.target().name(), wanted.source().name());
            }
        }
    }

    /** Values in a merged target's column come from the tables that had it earlier. */
    private void fill(Column column, String fill) throws SQLException {
        if (ddl.destination().merged() && ddl.anyRow(held.names().quote(column.name()) + " IS NOT NULL")) {
            return;
        }
        TargetColumn type = HeldColumns.typeOf(column);
        Optional<String> value = fitted(fill, type);
        if (value.isPresent()) {
            held.remodeller().fill(type, value.get());
        }
    }

    /** Empty if it does not fit, and no row needs it. */
    private Optional<String> fitted(String fill, TargetColumn type) throws SQLException {
        try {
            return Optional.of(ValueFit.respell(fill, wanted.source(), type));
        } catch (IllegalArgumentException misfit) {
            if (!ddl.anyRow("1 = 1")) {
                return Optional.empty();
            }
            throw ddl.unfitFill(type, String.valueOf(misfit.getMessage()));
        }
    }

    private WantedColumn defaultingTo(Optional<String> fill) {
        Generator generator =
                fill.map(text -> new Generator.Constant(text, text)).orElse(null);
        return wanted.generatedBy(generator);
    }
}
