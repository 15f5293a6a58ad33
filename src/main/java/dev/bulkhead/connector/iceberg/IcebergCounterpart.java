package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.plugin.Counterpart;
import dev.bulkhead.plugin.Mender;
import dev.bulkhead.staging.StagedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A table as {@code verify} compares it: the source's values are spelled as they would read back. */
record IcebergCounterpart(
        @Override List<Pair> pairs, @Override List<String> key) implements Counterpart {

    /** @param source the table's columns under the source's names */
    static Counterpart of(StagedTable table, List<Column> source, Schema schema) {
        List<Pair> pairs = new ArrayList<>();
        for (Column column : table.columns()) {
            Types.NestedField field = schema.asStruct().field(column.name());
            if (field == null) {
                throw Refusal.ofTable(
                        "the Iceberg table " + table.target() + " lacks the column " + column.name(),
                        "Run the job with sink.evolve, or leave the column out");
            }
            Values.Parser parser = RowParser.parser(column, field);
            pairs.add(new Pair(
                    source.get(pairs.size()),
                    field.name(),
                    field.type().equals(Types.StringType.get())
                            ? Optional.empty()
                            : Optional.of(text -> Values.spell(field.type(), parser.parse(text)))));
        }
        return new IcebergCounterpart(pairs, table.key());
    }

    @Override
    public List<String> ownColumns() {
        return List.of();
    }

    @Override
    public List<String> identity() {
        return key.isEmpty() ? pairs.stream().map(Pair::target).toList() : key;
    }

    @Override
    public RowFormat sourceFormat() {
        return RowFormat.TEXT;
    }

    @Override
    public RowFormat targetFormat() {
        return RowFormat.TEXT;
    }

    @Override
    public Mender mend() {
        throw Refusal.ofTable(
                "it was not repaired, because verify only reads Iceberg tables",
                "Copy it afresh: with bulkhead resync, or in a batch job with sink.data_save_mode DROP_DATA");
    }
}
