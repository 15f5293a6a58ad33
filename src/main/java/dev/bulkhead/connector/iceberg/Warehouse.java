package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.store.FolderCatalog;
import dev.bulkhead.connector.iceberg.store.Locations;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.StoreOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.jspecify.annotations.Nullable;

/** The catalog and its tables. It connects when it is first asked, and a local catalog appears only with its first table. */
final class Warehouse implements AutoCloseable {
    static final String CATALOG_NAME = "bulkhead";
    static final String CATALOG_FILE = "catalog.db";
    static final String DEFAULT_NAMESPACE = "default";
    private static final int TRIES = 10;
    private static final int TRIES_IN_DOUBT = 3;

    private final String root;
    private final Options options;
    private final StoreIO io;
    private @Nullable Catalog catalog;
    private Closeable connection = () -> {};

    /** What one commit does. It is made again, from the table as it then is, if another came first or its outcome is unknown. */
    interface Change {
        /** False if there is nothing to commit. */
        boolean make(Revision revision) throws Exception;
    }

    /** @param root the sink's {@code path}, as Iceberg spells a location */
    Warehouse(String root, Options options, StoreIO io) {
        this.root = root;
        this.options = options;
        this.io = io;
    }

    static TableIdentifier identifier(TablePath target) {
        return TableIdentifier.of(Namespace.of(target.schema()), target.table());
    }

    /** Where the table's uploads lie, and the table too unless a REST catalog decides. */
    String folder(TablePath target) {
        return Locations.of(root, identifier(target));
    }

    Optional<Table> find(TablePath target) {
        if (!isRest() && !StoreOptions.isS3(root) && !Files.exists(catalogFile())) {
            return Optional.empty();
        }
        try {
            return Optional.of(catalog().loadTable(identifier(target)));
        } catch (NoSuchTableException | NoSuchNamespaceException missing) {
            return Optional.empty();
        }
    }

    Table require(TablePath target) {
        return find(target).orElseThrow(() -> gone(target));
    }

    /** The table as it is now, whatever is committed later. */
    Table freeze(TablePath target) {
        Table table = find(target)
                .orElseThrow(() -> Refusal.ofTable("the target " + target + " does not exist", "Run the job"));
        return new Revision(((HasTableOperations) table).operations(), io).table();
    }

    static Refusal gone(TablePath target) {
        return Refusal.ofTable(
                "the Iceberg table " + target + " is no longer in the catalog",
                "Restore it, or copy it afresh with bulkhead resync");
    }

    /** The table as a commit would find or create it, in a revision that is only to be looked at. */
    Revision preview(Optional<Table> existing, Design design) {
        if (existing.isPresent()) {
            return new Revision(((HasTableOperations) existing.get()).operations(), io);
        }
        Schema schema = design.schema();
        TableMetadata planned = TableMetadata.newTableMetadata(
                schema, design.spec(schema), folder(design.target()), design.properties());
        return new Revision(new StaticTableOperations(planned, io, null), io);
    }

    /** It has no rows yet, so that the commit which brings them is like any other. */
    void create(Design design) {
        TableIdentifier name = identifier(design.target());
        Schema schema = design.schema();
        createNamespace(name.namespace());
        try {
            catalog()
                    .createTable(
                            name,
                            schema,
                            design.spec(schema),
                            isRest() ? null : folder(design.target()),
                            design.properties());
        } catch (RuntimeException failure) {
            // Another committer was quicker, or only the answer is lost.
            if (find(design.target()).isEmpty()) {
                throw failure;
            }
        }
    }

    void rename(TablePath from, TablePath to) {
        createNamespace(identifier(to).namespace());
        catalog().renameTable(identifier(from), identifier(to));
    }

    private void createNamespace(Namespace namespace) {
        if (catalog() instanceof SupportsNamespaces all && !all.namespaceExists(namespace)) {
            try {
                all.createNamespace(namespace);
            } catch (RuntimeException failure) {
                if (!all.namespaceExists(namespace)) {
                    throw failure;
                }
            }
        }
    }

    /** Commits the change to an existing table. The change has to see for itself whether the table has it already. */
    void revise(TablePath target, StoreIO files, Change change) throws Exception {
        revise(target, require(target), files, change);
    }

    /** The same, starting from the table as it has just been loaded. */
    void revise(TablePath target, Table loaded, StoreIO files, Change change) throws Exception {
        for (int tries = 1; ; tries++) {
            Table table = tries == 1 ? loaded : require(target);
            Revision revision = new Revision(((HasTableOperations) table).operations(), files);
            try {
                if (change.make(revision)) {
                    revision.publish();
                }
                return;
            } catch (CommitFailedException overtaken) {
                if (tries == TRIES) {
                    throw overtaken;
                }
            } catch (CommitStateUnknownException | UncheckedSQLException | RESTException | NotFoundException doubt) {
                // A file is missing, too, if another process has made this commit and tidied up.
                if (tries >= TRIES_IN_DOUBT) {
                    throw doubt;
                }
            }
        }
    }

    void ping() {
        if (isRest()) {
            try {
                ((SupportsNamespaces) catalog()).namespaceExists(Namespace.of(DEFAULT_NAMESPACE));
            } catch (ForbiddenException answered) {
                // The job need not be allowed to see that namespace.
            }
        }
    }

    private boolean isRest() {
        return options.find(IcebergOptions.CATALOG_URI).isPresent();
    }

    private Path catalogFile() {
        return Path.of(root.substring(Locations.LOCAL.length()), CATALOG_FILE);
    }

    private synchronized Catalog catalog() {
        if (catalog == null) {
            if (isRest()) {
                RESTSessionCatalog rest = Catalogs.rest(options, io);
                connection = rest;
                catalog = rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
            } else if (StoreOptions.isS3(root)) {
                catalog = new FolderCatalog(io, root);
            } else {
                JdbcCatalog local = Catalogs.local(catalogFile(), root, io);
                connection = local;
                catalog = local;
            }
        }
        return catalog;
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (IOException ignored) {
            // Nothing is left to be written.
        }
    }
}
