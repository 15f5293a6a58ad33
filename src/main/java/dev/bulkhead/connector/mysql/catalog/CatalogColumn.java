package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.sql.dialect.TargetColumn;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code information_schema.columns}.
 *
 * @param defaultSql the default as an expression; null if there is none
 * @param extra in lower case
 * @param formula of a generated column, or empty
 */
public record CatalogColumn(
        String name,
        String type,
        boolean nullable,
        @Nullable String collation,
        @Nullable String defaultSql,
        String extra,
        String formula) {
    private static final Pattern ON_UPDATE = Pattern.compile("on update (\\w+(?:\\(\\d*\\))?)");

    public boolean isAutoIncrement() {
        return extra.contains("auto_increment");
    }

    public boolean isInvisible() {
        return extra.contains("invisible");
    }

    /** Whether it is the start or end of a system-versioned row's life. */
    boolean isPeriod() {
        return formula.equals("ROW START") || isPeriodEnd();
    }

    public boolean isPeriodEnd() {
        return formula.equals("ROW END");
    }

    /** What an update sets it to. */
    public Optional<String> onUpdate() {
        return ON_UPDATE.matcher(extra).results().map(found -> found.group(1)).findFirst();
    }

    public CatalogColumn named(String other) {
        return new CatalogColumn(other, type, nullable, collation, defaultSql, extra, formula);
    }

    public CatalogColumn typed(String other) {
        return new CatalogColumn(name, other, nullable, collation, defaultSql, extra, formula);
    }

    public CatalogColumn allowingNull(boolean allows) {
        return new CatalogColumn(name, type, allows, collation, defaultSql, extra, formula);
    }

    public CatalogColumn withDefault(@Nullable String sql) {
        return new CatalogColumn(name, type, nullable, collation, sql, extra, formula);
    }

    public TargetColumn asTarget() {
        boolean computed = !formula.isEmpty();
        boolean exact = collation == null || collation.endsWith("_nopad_bin") || collation.endsWith("_0900_bin");
        // An enum that is given no value takes its first label.
        boolean filled = nullable || defaultSql != null || computed || isAutoIncrement() || type.startsWith("enum");
        return new TargetColumn(name, NativeType.parse(type).dataType(), type, computed, !filled, !exact);
    }
}
