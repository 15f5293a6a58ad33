package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.TypeOverrides;
import dev.bulkhead.staging.Commit;
import dev.bulkhead.staging.StagedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The Iceberg table that a source's table needs. */
final class Design {
    /** The one with position deletes in Parquet files, which all engines read. */
    static final int FORMAT_VERSION = 2;

    private final StagedTable table;
    private final List<Partitioning.Term> terms;
    private final Map<String, String> chosenProperties;

    Design(StagedTable table, Options options) {
        this.table = table;
        this.terms = IcebergOptions.partitioning(options).of(table.target());
        this.chosenProperties = options.find(IcebergOptions.TABLE_PROPERTIES).orElse(Map.of());
    }

    TablePath target() {
        return table.target();
    }

    /** The other tables of a merged target may lack a column, so there only the key is required. */
    Schema schema() {
        List<Types.NestedField> fields = new ArrayList<>();
        for (Column column : table.columns()) {
            boolean required = column.nullability() == Column.Nullability.NOT_NULL
                    && (!table.merged() || table.key().contains(column.name()));
            fields.add(Types.NestedField.builder()
                    .withId(fields.size() + 1)
                    .withName(column.name())
                    .isOptional(!required)
                    .ofType(type(column))
                    .build());
        }
        if (fields.isEmpty()
                || fields.stream().map(Types.NestedField::name).distinct().count() < fields.size()) {
            throw Refusal.ofTable(
                    "an Iceberg table needs at least one column, and each under a name of its own",
                    "Rename the columns, or exclude the table");
        }
        List<Types.NestedField> key = fields.stream()
                .filter(field -> table.key().contains(field.name()))
                .toList();
        return key.stream().allMatch(field -> field.isRequired() && identifies(field))
                ? new Schema(
                        fields, key.stream().map(Types.NestedField::fieldId).collect(Collectors.toSet()))
                : new Schema(fields);
    }

    private Type type(Column column) {
        return ColumnTypes.of(column, new TypeOverrides(Map.of(), table.types()));
    }

    /** Whether Iceberg allows its type among a table's identifier fields. */
    static boolean identifies(Types.NestedField field) {
        Kind kind = ColumnTypes.kind(field.type());
        return kind != Kind.REAL && kind != Kind.DOUBLE;
    }

    PartitionSpec spec(Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        try {
            for (Partitioning.Term term : terms) {
                spec = switch (term.method()) {
                    case IDENTITY -> spec.identity(term.column());
                    case YEAR -> spec.year(term.column());
                    case MONTH -> spec.month(term.column());
                    case DAY -> spec.day(term.column());
                    case HOUR -> spec.hour(term.column());
                    case BUCKET -> spec.bucket(term.column(), term.width());
                    case TRUNCATE -> spec.truncate(term.column(), term.width());
                };
            }
            return spec.build();
        } catch (IllegalArgumentException | ValidationException unfit) {
            throw Refusal.ofTable(
                    "sink.partition_by does not fit " + table.target() + ": " + unfit.getMessage(),
                    "Name columns as the target has them, with a transform that takes their type");
        }
    }

    /** Whether the job asks for other partitions than an existing table has. */
    boolean differsInPartitions(Table existing) {
        try {
            return !terms.isEmpty() && !spell(spec(existing.schema())).equals(spell(existing.spec()));
        } catch (Refusal unfit) {
            return true;
        }
    }

    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        // Each commit of changes reads all manifests.
        properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, "16");
        properties.putAll(chosenProperties);
        properties.put(TableProperties.FORMAT_VERSION, Integer.toString(FORMAT_VERSION));
        return properties;
    }

    /** The columns that an existing table lacks. */
    List<Column> missingFrom(Schema schema) {
        return table.columns().stream()
                .filter(column -> schema.asStruct().field(column.name()) == null)
                .toList();
    }

    /** Readies the table for the rows. The same table always gets the same ids, so files can be written ahead of a commit. */
    void applyTo(Revision revision, Commit.Mode mode) {
        int version = revision.current().formatVersion();
        if (version != FORMAT_VERSION) {
            throw Refusal.ofTable(
                    "the Iceberg table " + table.target() + " has format version " + version
                            + ", and Bulkhead writes version " + FORMAT_VERSION,
                    "Set its property format-version to 2 if it is lower, or choose another target");
        }
        if (mode == Commit.Mode.RECREATE) {
            Schema schema = schema();
            revision.replace(schema, spec(schema), properties());
        }
        for (Column column : missingFrom(revision.table().schema())) {
            revision.table()
                    .updateSchema()
                    .addColumn(null, column.name(), type(column))
                    .commit();
        }
    }

    /** Equal for two states of a table if files that were written for one are right for the other. */
    String fingerprint(Table state) {
        return Digest.of(state.schema().columns().stream()
                        .filter(field -> field.isRequired()
                                || table.columns().stream()
                                        .anyMatch(column -> column.name().equals(field.name())))
                        .map(field ->
                                field.fieldId() + " " + field.name() + " " + field.type() + " " + field.isRequired())
                        .toList()
                + " " + state.spec().specId() + spell(state.spec()));
    }

    private static List<String> spell(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> field.transform() + "(" + field.sourceId() + ")")
                .toList();
    }
}
