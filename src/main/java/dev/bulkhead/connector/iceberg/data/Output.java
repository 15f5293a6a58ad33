package dev.bulkhead.connector.iceberg.data;

import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;

/** Where a table's new data files go. */
public interface Output {
    /** Its schema, partitions and properties decide how the files are written. */
    Table table();

    OutputFile newFile();

    /** Hears of each file once it is complete. */
    void add(DataFile file);
}
