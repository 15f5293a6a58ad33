package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Table;

/**
 * How many of a table's rows are known to be one job's. They are counted, since no mark on a file would outlast another
 * program's compaction. A property has the count of the job that committed last, so it is too low rather than too high.
 *
 * @param job the same for all of the job's runs, also after it was dropped
 */
record Share(String job) {
    static final String FRESH_COPY = "a fresh copy without a key";

    private static final String PROPERTY = "bulkhead.rows";

    private long rows(Table table) {
        String count = table.properties().getOrDefault(PROPERTY, "");
        return count.startsWith(job + " ") ? Long.parseLong(count.substring(job.length() + 1)) : 0;
    }

    /** Whether the table has no other rows. */
    boolean isAll(Table table) throws IOException {
        return Piece.rows(Piece.of(table, List.of())) <= rows(table);
    }

    /** Counts what the job's commit does. Any row that it removes may have been its own. */
    void count(Contents contents) throws IOException {
        Table table = contents.table();
        long kept = contents.isCleared() ? 0 : Math.max(0, rows(table) - contents.rowsRemoved());
        table.updateProperties()
                .set(PROPERTY, job + " " + (kept + contents.rowsAdded()))
                .commit();
    }

    /** Refuses what would remove all rows, unless they are the job's. */
    void requireAll(Table table, TablePath target, String removal) throws IOException {
        if (!isAll(table)) {
            throw Refusal.ofTable(
                    removal + " would remove all rows of " + target + ", and this job has not written all of them",
                    "To give those up, set sink.data_save_mode to DROP_DATA and resync. Otherwise give the table a target of its own");
        }
    }
}
