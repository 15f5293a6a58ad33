package dev.bulkhead.connector.iceberg.store;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;

/**
 * Tables that need no catalog but their folders, laid out as Iceberg's Hadoop catalog reads them. It serves a bucket, where no
 * database file can lie.
 */
public final class FolderCatalog extends BaseMetastoreCatalog {
    private final StoreIO io;
    private final String root;

    public FolderCatalog(StoreIO io, String root) {
        this.io = io;
        this.root = root;
    }

    @Override
    protected FolderOperations newTableOps(TableIdentifier table) {
        return new FolderOperations(io, defaultWarehouseLocation(table));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return Locations.of(root, table);
    }

    /** The data stays where it is. After a crash both names may be there, and a second call ends that. */
    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        FolderOperations former = newTableOps(from);
        FolderOperations later = newTableOps(to);
        TableMetadata table = requireNonNull(former.current());
        TableMetadata taken = later.current();
        if (taken == null) {
            later.commit(
                    null,
                    TableMetadata.buildFrom(table)
                            .setLocation(defaultWarehouseLocation(to))
                            .build());
        } else if (!taken.uuid().equals(table.uuid())) {
            throw new AlreadyExistsException("Table already exists: %s", to);
        }
        former.forget();
    }

    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        throw new UnsupportedOperationException("the sink drops no table");
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        throw new UnsupportedOperationException("the sink lists no tables");
    }
}
