package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TableSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Chooses the columns by which a change finds its row. */
public final class Identity {

    private Identity() {}

    /** The primary key, or else a unique index without NULLs; empty if the selected columns have neither. */
    public static List<String> of(TableSchema selected) {
        return indexOf(selected).map(Index::columns).orElse(List.of());
    }

    public static Optional<Index> indexOf(TableSchema selected) {
        if (selected.primaryKey().isPresent()) {
            return selected.primaryKey();
        }
        return selected.indexes().stream()
                .filter(index -> index.unique() && index.portable())
                .sorted(Comparator.comparing(Index::name))
                .filter(index -> index.columns().stream()
                        .allMatch(name -> selected.require(name).nullability() == Column.Nullability.NOT_NULL))
                .findFirst();
    }
}
