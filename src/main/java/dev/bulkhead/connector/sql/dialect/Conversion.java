package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Column;
import java.util.Optional;

/**
 * A change of a column's type or collation.
 *
 * @param to the wanted type, or the column's own if only the collation changes
 * @param collation empty for the default
 */
public record Conversion(Column held, WantedColumn wanted, TargetColumn to, Optional<String> collation, Loss loss) {
    /** Why a {@link Loss#FORBIDDEN} change is refused. */
    public static final String CHANGES_VALUES = "the new type would change some of the target's values";

    /** What is to be done about values that the new type cannot take. */
    public enum Loss {
        /** There are none. */
        IMPOSSIBLE,
        /** They refuse the change, also where the database would cut or round them. */
        FORBIDDEN,
        /** They may be cut or rounded, or else become NULL. */
        ALLOWED
    }
}
