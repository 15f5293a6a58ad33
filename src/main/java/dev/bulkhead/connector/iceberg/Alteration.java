package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.plugin.Destination;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Makes one schema change in a revision. */
final class Alteration {
    /** With a column's id, says that it has had its fill. A late repetition would overwrite newer values. */
    private static final String FILLED = "bulkhead.filled.";

    private final Table table;
    private final Destination destination;
    private final SchemaChange change;
    private final ColumnEdits edits;

    Alteration(Revision revision, SchemaChange change, Destination destination) {
        this.table = revision.table();
        this.destination = destination;
        this.change = change;
        this.edits = new ColumnEdits(revision, change, destination);
    }

    /** False if the table has the change already, or needs none. */
    boolean make() throws IOException {
        Schema schema = table.schema();
        Map<String, String> properties = table.properties();
        if (change instanceof SchemaChange.AddColumn add) {
            add(add.column(), add.fill());
        } else if (change instanceof SchemaChange.DropColumn drop) {
            edits.field(drop.column().name()).ifPresent(this::drop);
        } else if (change instanceof SchemaChange.RenameColumn rename) {
            rename(rename.from(), rename.to());
        } else if (change instanceof SchemaChange.AlterColumn alter
                && edits.field(alter.after().name()).isPresent()) {
            alter(alter);
        } else if (change instanceof SchemaChange.DropKey
                && !table.schema().identifierFieldIds().isEmpty()) {
            edits.update().setIdentifierFields(List.of()).commit();
        } else if (change instanceof SchemaChange.AddKey add) {
            edits.addKey(add.key().columns());
        }
        return !schema.sameSchema(table.schema()) || !properties.equals(table.properties());
    }

    private void add(Column column, Optional<String> fill) throws IOException {
        boolean added = edits.field(column.name()).isEmpty();
        if (added) {
            edits.update()
                    .addColumn(null, destination.rename(column.name()), ColumnTypes.of(column, destination.types()))
                    .commit();
        }
        Types.NestedField field = edits.field(column.name()).orElseThrow();
        Values.Parser parser = RowParser.parser(column, field);
        if (fill.isPresent() && !table.properties().containsKey(FILLED + field.fieldId())) {
            Object value = edits.convert(parser, fill.get(), false);
            edits.rewrite(field, field, old -> old == null ? value : old);
            table.updateProperties().set(FILLED + field.fieldId(), "true").commit();
        }
        if (added && !edits.isLenient() && column.nullability() == Column.Nullability.NOT_NULL) {
            edits.require(field);
        }
    }

    private void drop(Types.NestedField field) {
        if (table.properties().containsKey(FILLED + field.fieldId())) {
            table.updateProperties().remove(FILLED + field.fieldId()).commit();
        }
        if (edits.isLenient()) {
            edits.relax(field);
        } else {
            edits.requireNoPartition(field);
            edits.withoutKeyOn(field).deleteColumn(field.name()).commit();
        }
    }

    private void rename(String from, String to) {
        Optional<Types.NestedField> field = edits.field(from);
        if (field.isPresent() && !destination.rename(from).equals(destination.rename(to))) {
            if (edits.field(to).isPresent()) {
                throw edits.refusal("it has both columns", "Drop or rename one of them in the Iceberg table");
            }
            edits.update()
                    .renameColumn(field.get().name(), destination.rename(to))
                    .commit();
        }
    }

    private void alter(SchemaChange.AlterColumn alter) throws IOException {
        Column column = alter.after();
        if (alter.retypes()) {
            new Retyping(table, edits, destination.types())
                    .retype(edits.field(column.name()).orElseThrow(), alter);
        }
        Types.NestedField field = edits.field(column.name()).orElseThrow();
        if (alter.changesNullability() && column.nullability() != Column.Nullability.NOT_NULL) {
            edits.relax(field);
        } else if (alter.changesNullability() && !edits.isLenient() && !edits.isByHand()) {
            edits.require(field);
        }
    }
}
