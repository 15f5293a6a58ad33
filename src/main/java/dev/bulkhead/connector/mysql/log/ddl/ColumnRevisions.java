package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out what one clause does to a column and its values.
 *
 * @param strict see {@link LoggedSession#isStrictFor}
 */
record ColumnRevisions(DefinedColumns definitions, boolean strict) {
    /** With {@code keyed}, the column is in the primary key afterwards. */
    RevisedColumn added(ColumnSpec spec, boolean keyed) throws SQLException, TableChangedException {
        CatalogColumn column = define(spec, keyed, null);
        NativeType type = NativeType.parse(column.type());
        boolean plain = spec.initial().equals(Literal.NULL);
        Optional<String> fill =
                !plain ? value(spec.initial(), column) : column.nullable() ? Optional.empty() : Defaults.implicit(type);
        boolean certain = !column.isAutoIncrement() && (fill.isPresent() || (plain && column.nullable()));
        return new RevisedColumn(column, Optional.empty(), fill, certain);
    }

    RevisedColumn revised(CatalogColumn old, Clause.@Nullable OfColumn clause, boolean keyed)
            throws SQLException, TableChangedException {
        CatalogColumn column = keyed ? old.allowingNull(false) : old;
        if (clause instanceof Clause.Change change) {
            column = define(change.spec(), keyed, old.defaultSql());
        } else if (clause instanceof Clause.Rename rename) {
            column = column.named(rename.to());
        } else if (clause instanceof Clause.SetDefault set) {
            column = withDefault(column, set.value(), old.defaultSql());
        }
        // Even a strict server turns NULL into the current time, and numbers the rows that have NULL or 0.
        boolean certain = Retyping.keepsValues(old, column, strict)
                && (column.nullable()
                        || !old.nullable()
                        || (strict && !column.type().startsWith("timestamp")))
                && (old.isAutoIncrement() || !column.isAutoIncrement())
                && old.formula().equals(column.formula());
        return new RevisedColumn(column, Optional.of(old), Optional.empty(), certain);
    }

    private CatalogColumn define(ColumnSpec spec, boolean keyed, @Nullable String former)
            throws SQLException, TableChangedException {
        CatalogColumn column = withDefault(definitions.of(spec), spec.initial(), former);
        return keyed ? column.allowingNull(false) : column;
    }

    /** A default that cannot be spelled changes no row. The former one stands in until the catalog is compared. */
    private CatalogColumn withDefault(CatalogColumn column, Literal initial, @Nullable String former) {
        NativeType type = NativeType.parse(column.type());
        boolean mariaDb = definitions.facts().mariaDb();
        return column.withDefault(
                switch (initial.sort()) {
                    case NULL -> null;
                    case NOW -> Defaults.now(type, mariaDb);
                    default ->
                        value(initial, column)
                                .map(value -> Defaults.sql(value, type))
                                .orElse(former);
                });
    }

    /** MySQL ignores a constant default for a text or blob, if it takes the statement at all. */
    private Optional<String> value(Literal initial, CatalogColumn column) {
        NativeType type = NativeType.parse(column.type());
        boolean taken = !type.isLob() || definitions.facts().mariaDb();
        return taken && Defaults.isKept(initial.text(), column.collation())
                ? Defaults.value(initial, type)
                : Optional.empty();
    }
}
