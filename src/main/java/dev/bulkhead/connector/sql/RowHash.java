package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Column;
import java.util.List;

/** How one kind of server hashes a row. */
public interface RowHash {

    /** See {@link Checksums#product()}. */
    String product();

    default boolean covers(Column column) {
        return true;
    }

    /** SQL for a 64-bit number that depends on every bit of the columns' values, and on their order. */
    String of(List<Column> columns, int seed);
}
