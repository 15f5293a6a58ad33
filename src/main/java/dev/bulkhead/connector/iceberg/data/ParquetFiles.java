package dev.bulkhead.connector.iceberg.data;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PropertyUtil;

/** Reads and writes Parquet files of {@link Row}s. */
public final class ParquetFiles {
    /** What one writer, fold or set of keys may keep in memory. */
    public static final long BUDGET = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);

    private ParquetFiles() {}

    static InputFile localInput(Path file) {
        return org.apache.iceberg.Files.localInput(file.toFile());
    }

    static OutputFile localOutput(Path file) {
        return org.apache.iceberg.Files.localOutput(file.toFile());
    }

    /** For a file outside any table, with row groups of about this size. */
    static FileAppender<Row> appender(Path file, Schema schema, Map<String, String> properties, long groupBytes)
            throws IOException {
        return BareHadoop.build(Parquet.write(localOutput(file))
                .schema(schema)
                .setAll(bounded(properties, groupBytes))
                .createWriterFunc((type, columns) -> InternalWriter.createWriter(type, columns))
                .overwrite()::build);
    }

    static DataWriter<Row> writer(OutputFile file, Table table, PartitionSpec spec, StructLike partition)
            throws IOException {
        return BareHadoop.build(Parquet.writeData(file)
                .forTable(table)
                .setAll(bounded(table.properties(), BUDGET / 2))
                .withSpec(spec)
                .withPartition(partition)
                .createWriterFunc((type, columns) -> InternalWriter.createWriter(type, columns))
                .overwrite()::build);
    }

    /** Left alone, a writer would keep 128 MB, and take a hundred rows of any size before it looked. */
    private static Map<String, String> bounded(Map<String, String> properties, long groupBytes) {
        Map<String, String> all = new HashMap<>(properties);
        long wanted = PropertyUtil.propertyAsLong(all, TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, groupBytes);
        all.put(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(Math.min(wanted, groupBytes)));
        all.put(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "1");
        all.put(TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, "200");
        all.putIfAbsent(TableProperties.PARQUET_COMPRESSION, "zstd");
        return all;
    }

    public static void read(InputFile file, Schema columns, Rows rows) throws IOException {
        read(open(Parquet.read(file), columns, Map.of()), rows);
    }

    /** {@code constants} are the values of columns that the file need not have, by their ids. */
    static CloseableIterable<StructLike> open(Parquet.ReadBuilder file, Schema columns, Map<Integer, ?> constants) {
        return file.project(columns)
                .createReaderFunc(stored -> InternalReader.create(columns, stored, constants))
                .build();
    }

    /** Closes the file. */
    static void read(CloseableIterable<StructLike> records, Rows rows) throws IOException {
        try (records) {
            for (StructLike record : records) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException();
                }
                rows.add(Row.of(record));
            }
        }
    }
}
