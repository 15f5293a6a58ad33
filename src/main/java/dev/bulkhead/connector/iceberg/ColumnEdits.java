package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.Series;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Evolution;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The steps that one schema change consists of, as far as the job's behavior allows them. */
final class ColumnEdits {
    private final Revision revision;
    private final Table table;
    private final SchemaChange change;
    private final Destination destination;

    interface Filling {
        @Nullable
        Object from(@Nullable Object old);
    }

    ColumnEdits(Revision revision, SchemaChange change, Destination destination) {
        this.revision = revision;
        this.table = revision.table();
        this.change = change;
        this.destination = destination;
    }

    boolean isLenient() {
        return destination.evolution().behavior() == Evolution.Behavior.LENIENT;
    }

    @Nullable
    Object convert(Values.Parser parser, String text, boolean expendable) {
        try {
            return parser.parse(text);
        } catch (IllegalArgumentException unfit) {
            if (expendable) {
                return null;
            }
            throw refusal(
                    "the column cannot take a value of the rows that are there, since " + unfit.getMessage(),
                    "Choose the type string for it under column_types, or copy the table afresh with bulkhead resync");
        }
    }

    /** Gives the column {@code to} of every row a value, which is made from that of {@code from}. */
    void rewrite(Types.NestedField from, Types.NestedField to, Filling filling) throws IOException {
        List<Types.NestedField> columns = new ArrayList<>(table.schema().columns());
        int place = columns.indexOf(to);
        columns.set(place, from);
        Schema read = new Schema(columns);
        Contents contents = new Contents(revision);
        List<Piece> pieces = contents.pieces(List.of());
        contents.clear();
        for (Piece piece : pieces) {
            try (Series files = new Series(contents, piece.spec(), piece.file().partition())) {
                piece.read(read, row -> {
                    row.set(place, filling.from(row.get(place)));
                    files.add(row);
                });
            }
        }
        contents.finish();
    }

    /** Iceberg only declares a key, and one of floating-point or optional columns not at all. */
    void addKey(List<String> names) throws IOException {
        if (isByHand()
                || !names.stream()
                        .allMatch(name -> field(name).filter(Design::identifies).isPresent())) {
            return;
        }
        for (String name : names) {
            require(field(name).orElseThrow());
        }
        List<Types.NestedField> key =
                names.stream().map(name -> field(name).orElseThrow()).toList();
        Set<String> stored = key.stream().map(Types.NestedField::name).collect(Collectors.toSet());
        if (key.stream().allMatch(Types.NestedField::isRequired)
                && !stored.equals(table.schema().identifierFieldNames())) {
            update().setIdentifierFields(stored).commit();
        }
    }

    /** Iceberg takes it on trust. A column that has NULL in rows which the source lacks stays optional. */
    void require(Types.NestedField field) throws IOException {
        if (field.isRequired()) {
            return;
        }
        Contents contents = new Contents(revision);
        List<Piece> tainted = new ArrayList<>();
        for (Piece piece : contents.pieces(List.of())) {
            BitSet nulls = nulls(piece, field);
            if (!nulls.isEmpty()) {
                tainted.add(piece);
                nulls.andNot(piece.deleted());
            }
            if (!nulls.isEmpty()) {
                return;
            }
        }
        // A reader meets the NULL of a deleted row before it drops the row.
        for (Piece piece : tainted) {
            try (Series files = new Series(contents, piece.spec(), piece.file().partition())) {
                piece.read(table.schema(), files);
            }
            piece.deleteAll();
        }
        contents.finish();
        update().allowIncompatibleChanges().requireColumn(field.name()).commit();
    }

    private static BitSet nulls(Piece piece, Types.NestedField field) throws IOException {
        BitSet nulls = new BitSet();
        AtomicInteger position = new AtomicInteger();
        piece.scan(
                new Schema(field),
                Expressions.alwaysTrue(),
                row -> nulls.set(position.getAndIncrement(), row.get(0) == null));
        return nulls;
    }

    void relax(Types.NestedField field) {
        if (field.isRequired()) {
            withoutKeyOn(field).makeColumnOptional(field.name()).commit();
        }
    }

    UpdateSchema withoutKeyOn(Types.NestedField field) {
        return table.schema().identifierFieldIds().contains(field.fieldId())
                ? update().setIdentifierFields(List.of())
                : update();
    }

    boolean isPartition(Types.NestedField field) {
        return table.specs().values().stream()
                .anyMatch(spec -> !spec.getFieldsBySourceId(field.fieldId()).isEmpty());
    }

    void requireNoPartition(Types.NestedField field) {
        if (isPartition(field)) {
            throw refusal(
                    "it is or was partitioned by " + field.name(),
                    "Correct sink.partition_by, drop the Iceberg table and resync. For a dropped column,"
                            + " schema_changes.behavior: LENIENT will do");
        }
    }

    boolean isByHand() {
        return destination.evolution().behavior() == Evolution.Behavior.QUARANTINE;
    }

    UpdateSchema update() {
        if (isByHand() && !(change instanceof SchemaChange.DropKey)) {
            throw refusal(
                    "schema_changes.behavior is QUARANTINE",
                    "Make the change in the Iceberg table, and the table goes on by itself");
        }
        return table.updateSchema();
    }

    Optional<Types.NestedField> field(String name) {
        return Optional.ofNullable(table.schema().asStruct().field(destination.rename(name)));
    }

    Refusal refusal(String reason, String hint) {
        return Refusal.ofTable(
                "the Iceberg table " + destination.target() + " cannot follow \"" + change.description() + "\": "
                        + reason,
                hint);
    }
}
