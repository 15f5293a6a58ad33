package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.source.Scan;
import dev.bulkhead.model.Column;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import java.util.List;
import java.util.stream.Collectors;

/** A table in one structure, with the job's selection of it. */
public record Shape(Scan scan, Blueprint blueprint) {
    public static Shape of(Selection selection, Blueprint blueprint) {
        return new Shape(blueprint.scan(selection), blueprint);
    }

    Structure structure() {
        return new Structure(scan.schema(), Lineage.write(blueprint));
    }

    /** All the table's, selected or not. */
    List<Column> columns() {
        return scan.description().schema().columns();
    }

    List<String> identity() {
        return blueprint.keying().columns();
    }

    /** The generated columns whose values the log does not have. */
    List<String> omitted() {
        return blueprint.fields().stream()
                .filter(Field::omitted)
                .map(Field::name)
                .toList();
    }

    /** A query that has a row once a name that reading the table takes has ceased to mean the same column. */
    String outdated() {
        String columns = blueprint.fields().stream()
                .filter(field -> Doubts.matters(scan.selection(), field.name()))
                .map(field -> "(" + field.number() + ", " + Pg.literal(field.name()) + ")")
                .collect(Collectors.joining(", "));
        return "VALUES " + columns + " EXCEPT SELECT attnum, attname::text FROM pg_attribute WHERE attrelid = "
                + Pg.regclass(scan.selection().path());
    }

    /** Where these are among all the table's columns. */
    int[] places(List<String> names) {
        List<String> all = scan.description().schema().columnNames();
        return names.stream().mapToInt(all::indexOf).toArray();
    }
}
