package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Helpers;
import dev.bulkhead.model.Digest;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/**
 * Changes to a table, gathered in memory and then committed as one, if nobody else has committed meanwhile. Iceberg's own
 * transactions would apply themselves again on top of another's commit, which may be this very one by another process.
 *
 * <p>Its files are named after the table and the sequence number that it starts from. Once the table has a higher one they
 * can never be committed, which is how {@link Orphans} tells them from a live writer's without a clock.
 */
final class Revision implements TableOperations {
    private final TableOperations catalog;
    private final FileIO io;
    private final TableMetadata base;
    private final Table table;
    private TableMetadata current;

    /** @param catalog those of the table as it was loaded */
    Revision(TableOperations catalog, FileIO io) {
        this.catalog = catalog;
        this.io = io;
        base = catalog.current();
        current = base;
        table = new BaseTable(this, base.location());
    }

    /** What the names of a table's files start with, before the sequence number. */
    static String prefix(TableMetadata table) {
        return "bulkhead-" + Digest.of(table.uuid()).substring(0, 12) + "-";
    }

    /** The table as it is so far. What is committed to it stays in this revision. */
    Table table() {
        return table;
    }

    OutputFile newFile() {
        return io().newOutputFile(locationProvider().newDataLocation(named(UUID.randomUUID() + ".parquet")));
    }

    /** Leaves the table with this design and no rows. Its earlier snapshots stay until they expire. */
    void replace(Schema schema, PartitionSpec spec, Map<String, String> properties) {
        current = current.buildReplacement(schema, spec, SortOrder.unsorted(), current.location(), properties);
    }

    /**
     * Makes it the table's state.
     *
     * @throws CommitFailedException if another commit came first
     */
    void publish() {
        if (current.lastSequenceNumber() == base.lastSequenceNumber()) {
            // A REST catalog compares only what a commit changes, so each has to change the current snapshot.
            Helpers.assist(table.newFastAppend()).commit();
        }
        catalog.commit(base, current);
    }

    private String named(String name) {
        return prefix(base) + base.lastSequenceNumber() + "-" + name;
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata from, TableMetadata next) {
        current = next;
    }

    @Override
    public FileIO io() {
        return io;
    }

    /** Manifests have a folder of their own, which keeps that of the table's versions quick to list. */
    @Override
    public String metadataFileLocation(String name) {
        return catalog.metadataFileLocation("manifests/" + named(name));
    }

    @Override
    public LocationProvider locationProvider() {
        return catalog.locationProvider();
    }
}
