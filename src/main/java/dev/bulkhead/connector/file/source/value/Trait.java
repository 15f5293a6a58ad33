package dev.bulkhead.connector.file.source.value;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import java.util.Optional;

/**
 * What is known of one column of one file.
 *
 * @param kinds the {@link Kinds} that hold the values that were seen
 * @param stated the column, if the file gives its type
 * @param settled false if no value has shown the reading yet
 * @param doubt why its values cannot be taken for anything but text
 * @param idle whether it has neither a name nor values, as after a separator at the end of each line
 */
public record Trait(
        String name,
        int kinds,
        Optional<Column> stated,
        Reading reading,
        boolean settled,
        Optional<Refusal> doubt,
        boolean idle) {

    public static Trait stated(String name, Column column) {
        return new Trait(
                name, Kinds.holding(column.type()), Optional.of(column), Reading.FIRST, true, Optional.empty(), false);
    }

    /** One whose values have not been looked at. */
    public static Trait unseen(String name, boolean idle) {
        return new Trait(name, Kinds.ANY, Optional.empty(), Reading.FIRST, false, Optional.empty(), idle);
    }
}
