package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.model.Index;
import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares a table as the binary log has told of it with the catalog's. */
public record Drift(CatalogTable logged, CatalogTable actual) {
    /** The catalog's columns, if they differ only in what no row depends on. */
    public List<RevisedColumn> harmless() throws TableChangedException {
        if (!logged.columnNames().equals(actual.columnNames())
                || !logged.primaryKey()
                        .map(Index::columns)
                        .equals(actual.primaryKey().map(Index::columns))
                || !logged.storage().type().equals(actual.storage().type())) {
            throw new TableChangedException("its columns or its key differ from what the binlog has shown");
        }
        List<RevisedColumn> columns = new ArrayList<>();
        for (CatalogColumn column : actual.columns()) {
            CatalogColumn former = logged.columns().get(columns.size());
            if (!Retyping.isSame(former, column)
                    || (former.nullable() && !column.nullable())
                    || (column.isAutoIncrement() && !former.isAutoIncrement())
                    || !former.formula().equals(column.formula())) {
                throw new TableChangedException("column " + column.name() + " differs from what the binlog has shown");
            }
            columns.add(RevisedColumn.kept(former, column));
        }
        return columns;
    }

    /** The logged columns, with NULL and longer texts wherever the catalog has come to allow them. */
    public List<RevisedColumn> loosened() {
        List<String> key = logged.primaryKey().map(Index::columns).orElse(List.of());
        List<RevisedColumn> columns = new ArrayList<>();
        for (CatalogColumn former : logged.columns()) {
            CatalogColumn now = actual.column(former.name()).orElse(former);
            boolean longer = former.type().matches("var(char|binary)\\(\\d+\\)")
                    && now.type().startsWith(NativeType.parse(former.type()).name())
                    && Retyping.keepsValues(former, now, false);
            boolean nullable = former.nullable() || (now.nullable() && !key.contains(former.name()));
            columns.add(RevisedColumn.kept(
                    former, former.typed(longer ? now.type() : former.type()).allowingNull(nullable)));
        }
        return columns;
    }

    /** Fails unless a query for these columns gives what it would have given then. */
    public void requireSame(List<String> wanted) throws TableChangedException {
        for (String name : wanted) {
            CatalogColumn former = logged.column(name).orElseThrow();
            Optional<CatalogColumn> now = actual.column(name);
            if (now.filter(column -> Retyping.isSame(former, column) && (former.nullable() || !column.nullable()))
                    .isEmpty()) {
                throw overtaken();
            }
        }
        // Columns that have swapped their names show only by their order.
        if (!actual.columnNames().stream()
                .filter(wanted::contains)
                .toList()
                .equals(logged.columnNames().stream().filter(wanted::contains).toList())) {
            throw overtaken();
        }
    }

    public static TableChangedException overtaken() {
        return new TableChangedException("a change can only be completed from the table, which has been altered since");
    }
}
