package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import dev.bulkhead.staging.Publisher;
import dev.bulkhead.staging.StagedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Makes a source's rows into those of its Iceberg table, whose further columns stay NULL. It changes no value. */
public final class RowParser implements Publisher.RowCheck {
    private static final int SHOWN_LETTERS = 100;

    private final StagedTable table;
    private final int width;
    private final List<Slot> slots = new ArrayList<>();

    private record Slot(Column column, Types.NestedField field, int place, Values.Parser parser, boolean key) {}

    /** Refuses a table whose columns do not fit. The schema has all of them. */
    public RowParser(StagedTable table, Schema schema) {
        this.table = table;
        this.width = schema.columns().size();
        for (Column column : table.columns()) {
            Types.NestedField field = schema.asStruct().field(column.name());
            slots.add(new Slot(
                    column,
                    field,
                    schema.columns().indexOf(field),
                    parser(column, field),
                    table.key().contains(column.name())));
        }
        for (Types.NestedField field : schema.columns()) {
            if (field.isRequired()
                    && slots.stream()
                            .noneMatch(slot -> slot.field().equals(field)
                                    && slot.column().nullability() == Column.Nullability.NOT_NULL)) {
                throw Refusal.ofTable(
                        "column " + field.name() + " is required in the Iceberg table " + table.target()
                                + ", but the source lacks it or allows NULL in it",
                        "Make the column optional there, or set sink.schema_save_mode to RECREATE_SCHEMA");
            }
        }
    }

    public static Values.Parser parser(Column column, Types.NestedField field) {
        return Values.parser(column.type().kind(), field.type())
                .orElseThrow(() -> Refusal.ofTable(
                        "column " + column.name() + " has the type " + column.nativeType()
                                + ", whose values the Iceberg type " + field.type() + " does not hold",
                        "Give the column another type there, or set sink.schema_save_mode to RECREATE_SCHEMA"));
    }

    /** The columns by which a row is found: its key, or else all that have the same values each time. */
    public List<String> identity() {
        return slots.stream()
                .filter(this::identifies)
                .map(slot -> slot.field().name())
                .toList();
    }

    private boolean identifies(Slot slot) {
        return table.key().isEmpty() ? slot.column().origin() != Column.Origin.UNREPEATABLE : slot.key();
    }

    public Row whole(RowCursor row) {
        return parse(row, true);
    }

    /** With only the values of its {@link #identity}. */
    public Row sought(RowCursor row) {
        return parse(row, false);
    }

    @Override
    public void check(RowCursor row) {
        parse(row, true);
    }

    @Override
    public void checkRemoval(RowCursor row) {
        parse(row, false);
    }

    private Row parse(RowCursor row, boolean whole) {
        Row values = new Row(width);
        for (int at = 0; at < slots.size(); at++) {
            Slot slot = slots.get(at);
            if (row.isNull(at)) {
                if (whole && slot.field().isRequired()) {
                    throw refusal(row, slot, "it is NULL");
                }
            } else if (whole || identifies(slot)) {
                try {
                    values.set(slot.place(), slot.parser().parse(text(row, at)));
                } catch (IllegalArgumentException unfit) {
                    throw refusal(row, slot, String.valueOf(unfit.getMessage()));
                }
            }
        }
        return values;
    }

    private static String text(RowCursor row, int at) {
        String text = row.text(at);
        if (text.indexOf('\uFFFD') >= 0
                && !RowValues.isUnicode(row.bytes(), row.start(at), row.end(at) - row.start(at))) {
            throw new IllegalArgumentException("it is not valid UTF-8");
        }
        return text;
    }

    private Refusal refusal(RowCursor row, Slot slot, String reason) {
        StringJoiner key = new StringJoiner(", ", " in the row with ", "").setEmptyValue("");
        for (int at = 0; at < slots.size(); at++) {
            if (slots.get(at).key() && !row.isNull(at)) {
                String value = row.text(at);
                key.add(slots.get(at).column().name() + " = "
                        + value.substring(0, Math.min(value.length(), SHOWN_LETTERS)));
            }
        }
        String name = slot.column().name();
        return new Refusal(
                        Scope.ROW,
                        "column " + name + " (" + slot.field().type() + ") of " + table.target()
                                + " cannot hold the value" + key + ": " + reason,
                        "Correct the value, enable dead_letters, or give the column the type string under column_types"
                                + " and have the target created anew")
                .in(name);
    }
}
