package dev.bulkhead.connector.file.source.text;

import java.io.IOException;
import java.util.List;

/** The lines of a part of a text file that hold rows. */
public interface Rows extends AutoCloseable {

    /** The most columns of a table. */
    int MOST_COLUMNS = 10_000;

    /** The names of the file's columns so far. In JSON Lines, any line may add some. */
    List<String> names();

    /** Reads the next one, if there is any. */
    boolean next(Row row) throws IOException;

    @Override
    void close() throws IOException;
}
