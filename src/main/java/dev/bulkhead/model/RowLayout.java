package dev.bulkhead.model;

import java.util.List;

/** What a sink wants of a source: these of its columns, in this order, in this format. */
public record RowLayout(RowFormat format, List<Column> columns) {

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }
}
