package dev.bulkhead.connector.iceberg.data;

import java.io.IOException;

/** Takes rows one by one. It may keep them. */
public interface Rows {
    void add(Row row) throws IOException;
}
