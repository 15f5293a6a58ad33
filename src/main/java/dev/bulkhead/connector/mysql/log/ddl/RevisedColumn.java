package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import java.util.Objects;
import java.util.Optional;

/**
 * A column after an ALTER TABLE.
 *
 * @param former what it was before; empty if it is new
 * @param fill of a new one, as {@link Defaults} gives it; empty for NULL
 * @param certain whether its values are known: they have stayed, or are the fill
 */
public record RevisedColumn(
        CatalogColumn column, Optional<CatalogColumn> former, Optional<String> fill, boolean certain) {
    static RevisedColumn kept(CatalogColumn former, CatalogColumn column) {
        return new RevisedColumn(column, Optional.of(former), Optional.empty(), true);
    }

    public String name() {
        return column.name();
    }

    /** Whether an expression that has read it under that name still gives the same. */
    public boolean isUntouched() {
        return certain
                && former.filter(old -> old.name().equals(name())
                                && Retyping.isSame(old, column)
                                && Objects.equals(old.collation(), column.collation()))
                        .isPresent();
    }
}
