package dev.bulkhead.connector.iceberg.data;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Writes one partition's rows into files of the table's target size. */
public final class Series implements Rows, Closeable {
    private static final long USUAL_FILE_BYTES = 128L << 20;
    private static final int ROWS_BETWEEN_LOOKS = 100;

    private final Output output;
    private final PartitionSpec spec;
    private final StructLike partition;
    private final long fileBytes;
    private @Nullable DataWriter<Row> writer;
    private long rows;

    public Series(Output output, PartitionSpec spec, StructLike partition) {
        this.output = output;
        this.spec = spec;
        this.partition = partition;
        this.fileBytes = fileBytes(output.table().properties());
    }

    public static long fileBytes(Map<String, String> properties) {
        return PropertyUtil.propertyAsLong(properties, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, USUAL_FILE_BYTES);
    }

    @Override
    public void add(Row row) throws IOException {
        if (writer == null) {
            writer = ParquetFiles.writer(output.newFile(), output.table(), spec, partition);
        }
        writer.write(row);
        if (++rows % ROWS_BETWEEN_LOOKS == 0 && writer.length() >= fileBytes) {
            close();
        }
    }

    /** Adds the open file to the output. */
    @Override
    public void close() throws IOException {
        DataWriter<Row> open = writer;
        writer = null;
        if (open != null) {
            open.close();
            output.add(open.toDataFile());
        }
    }
}
