package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.connector.sql.fit.ValueFit;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Refusal;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;

/** Gives a target's column the nullability and the generator that are wanted, as far as it lacks them. */
record ColumnAspects(Alterations ddl, HeldColumns held, WantedColumn wanted) {
    Column column() throws SQLException {
        return held.require(wanted.source().name());
    }

    void allowNull() throws SQLException {
        Column column = column();
        if (column.nullability() != Column.Nullability.NULLABLE) {
            held.remodeller().allowNull(column);
        }
    }

    void forbidNull() throws SQLException {
        Column column = column();
        if (column.nullability() == Column.Nullability.NULLABLE) {
            held.remodeller().forbidNull(column);
        }
    }

    /** A catalog may respell what it was given, so whatever a person has put in the old one's place is taken for the new. */
    void replaceGenerator(WantedColumn before) throws SQLException {
        Column column = column();
        boolean ownFormula = column.generator() instanceof Generator.Computed
                && !(before.source().generator() instanceof Generator.Computed);
        if (!ownFormula && !has(column, wanted) && (!ddl.areForbidden() || has(column, before))) {
            held.remodeller().setGenerator(column, wanted);
        }
    }

    /** A counter plays no part before the cut-over, so no table waits for it. */
    void count() throws SQLException {
        Column column = column();
        if (wanted.source().generator() instanceof Generator.Counter counter && column.generator() == null) {
            String what = "the counter of column " + wanted.source().name();
            if (ddl.areForbidden()) {
                ddl.leftOut(what, "the job runs no DDL");
            } else if (counter.isIdentity() && column.nullability() == Column.Nullability.NULLABLE) {
                ddl.leftOut(what, "for as long as the column allows NULL");
            } else {
                held.remodeller().addCounter(column, wanted, counter);
            }
        }
    }

    private boolean has(Column column, WantedColumn model) {
        Generator present = column.generator();
        Generator generator = model.source().generator();
        if (generator instanceof Generator.Counter) {
            return present == null || present instanceof Generator.Counter;
        }
        if (generator instanceof Generator.Computed && model.target().computed()) {
            return generator.equals(present);
        }
        Optional<String> sql = held.remodeller().defaultOf(model);
        if (sql.isEmpty() || present == null) {
            return sql.isEmpty() && present == null;
        }
        if (present instanceof Generator.Constant constant && generator instanceof Generator.Constant other) {
            return isSameValue(column, constant.text(), model.source(), other.text());
        }
        return present.equals(generator)
                || (present instanceof Generator.Now now && now.sql().equalsIgnoreCase(sql.get()));
    }

    private static boolean isSameValue(Column column, String present, Column source, String text) {
        try {
            String value = ValueFit.respell(text, source, HeldColumns.typeOf(column));
            return present.equals(value)
                    || (column.type().kind().isNumber()
                            && new BigDecimal(present).compareTo(new BigDecimal(value)) == 0);
        } catch (IllegalArgumentException | Refusal incomparable) {
            return false;
        }
    }
}
