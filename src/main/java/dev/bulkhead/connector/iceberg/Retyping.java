package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.plugin.TypeOverrides;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Gives a column another type: by promotion where Iceberg allows that, and else by writing the table's files anew. */
final class Retyping {
    private final Table table;
    private final ColumnEdits edits;
    private final TypeOverrides types;

    Retyping(Table table, ColumnEdits edits, TypeOverrides types) {
        this.table = table;
        this.edits = edits;
        this.types = types;
    }

    void retype(Types.NestedField field, SchemaChange.AlterColumn alter) throws IOException {
        Kind kind = alter.after().type().kind();
        Type.PrimitiveType wanted = ColumnTypes.of(alter.after(), types);
        Kind stored = ColumnTypes.kind(field.type());
        Optional<Values.Parser> parser = Values.parser(stored == Kind.VARCHAR ? Kind.UNSUPPORTED : stored, wanted);
        boolean widens = parser.isPresent() && includes(wanted, field.type());
        boolean serves = Values.parser(kind, field.type()).isPresent();
        if (field.type().equals(wanted)
                || (serves && !widens && (edits.isLenient() || edits.isByHand() || edits.isPartition(field)))) {
            return;
        }
        if (TypeUtil.isPromotionAllowed(field.type(), wanted)) {
            edits.update().updateColumn(field.name(), wanted).commit();
        } else if (edits.isLenient() && !widens) {
            throw edits.refusal(
                    "its type " + field.type() + " cannot hold the new values, and LENIENT gives up no old ones",
                    "Set schema_changes.behavior to EVOLVE for this table, or drop the Iceberg table and resync");
        } else {
            // Text is read as what the column was.
            Optional<Values.Parser> reading =
                    stored == Kind.VARCHAR ? Values.parser(alter.before().type().kind(), wanted) : parser;
            replace(field, wanted, reading, alter.expendable());
        }
    }

    private static boolean includes(Type wide, Type narrow) {
        if (wide instanceof Types.DecimalType decimal) {
            int whole = decimal.precision() - decimal.scale();
            return narrow instanceof Types.DecimalType other
                    ? decimal.scale() >= other.scale() && whole >= other.precision() - other.scale()
                    : whole >= (narrow.equals(Types.LongType.get()) ? 19 : 10);
        }
        return wide.equals(Types.StringType.get())
                || (wide.equals(Types.TimestampType.withoutZone()) && narrow.equals(Types.DateType.get()))
                || TypeUtil.isPromotionAllowed(narrow, wide.asPrimitiveType());
    }

    /** A new column takes the old one's name, place and values. */
    private void replace(Types.NestedField field, Type type, Optional<Values.Parser> parser, boolean expendable)
            throws IOException {
        edits.requireNoPartition(field);
        List<String> key = List.copyOf(table.schema().identifierFieldNames());
        String spare = "_bulkhead_retyped";
        edits.withoutKeyOn(field)
                .addColumn(null, spare, type, field.doc())
                .moveAfter(spare, field.name())
                .commit();
        edits.update().deleteColumn(field.name()).commit();
        edits.update().renameColumn(spare, field.name()).commit();
        Types.NestedField fresh = table.schema().asStruct().field(field.name());
        Values.Parser reading = parser.orElse(text -> {
            throw new IllegalArgumentException("it is of the type " + field.type());
        });
        edits.rewrite(
                field,
                fresh,
                old -> old == null ? null : edits.convert(reading, Values.spell(field.type(), old), expendable));
        if (field.isRequired()) {
            edits.require(fresh);
        }
        if (key.contains(field.name())) {
            edits.addKey(key);
        }
    }
}
