package dev.bulkhead.model;

import java.util.List;

/**
 * A reference from some columns of a table to a key of another.
 *
 * @param onUpdate an action in standard SQL, such as {@code NO ACTION} or {@code CASCADE}
 * @param deferral {@code DEFERRABLE} with its initial state, or empty
 * @param clearedOnDelete the columns that {@code SET NULL} or {@code SET DEFAULT} is limited to; empty for all
 */
public record ForeignKey(
        String name,
        List<String> columns,
        TablePath parent,
        List<String> parentColumns,
        boolean matchFull,
        String onUpdate,
        String onDelete,
        String deferral,
        List<String> clearedOnDelete) {

    public ForeignKey(
            String name,
            List<String> columns,
            TablePath parent,
            List<String> parentColumns,
            boolean matchFull,
            String onUpdate,
            String onDelete,
            String deferral) {
        this(name, columns, parent, parentColumns, matchFull, onUpdate, onDelete, deferral, List.of());
    }
}
