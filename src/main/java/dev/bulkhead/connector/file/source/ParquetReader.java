package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.format.RowReader;
import dev.bulkhead.format.parquet.ParquetFile;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads some row groups of a Parquet file as rows of its table. */
record ParquetReader(SeekableByteChannel channel, RowReader rows) implements PartReader {

    /** The table has all of the file's columns, in types that hold their values as they are spelled. */
    static ParquetReader open(Part part, List<Trait> traits, List<Column> columns) throws IOException {
        Map<String, String> spellings = new HashMap<>();
        traits.forEach(trait -> spellings.put(
                Names.fold(trait.name()), trait.stated().orElseThrow().name()));
        SeekableByteChannel channel = part.file().store().open(part.file().stored());
        try {
            ParquetFile file = ParquetFile.open(channel, part.file().label());
            return new ParquetReader(
                    channel,
                    file.read(
                            columns.stream()
                                    .map(column -> spellings.getOrDefault(Names.fold(column.name()), column.name()))
                                    .toList(),
                            (int) part.from(),
                            (int) Math.min(part.to(), file.rowGroups().size())));
        } catch (IOException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    @Override
    public boolean fill(Batch batch) throws IOException {
        return rows.fill(batch);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            rows.close();
        }
    }
}
