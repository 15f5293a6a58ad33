package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.connector.iceberg.store.Locations;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Counterpart;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.staging.Commit;
import dev.bulkhead.staging.Logbook;
import dev.bulkhead.staging.Publisher;
import dev.bulkhead.staging.StagedTable;
import dev.bulkhead.staging.StoreLogbook;
import dev.bulkhead.staging.Upload;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;

/** Iceberg tables as a staging sink's targets. */
final class IcebergPublisher implements Publisher {
    /** Of text, which makes a Parquet file of about the target size or less. */
    private static final long UPLOAD_BYTES = 256L << 20;

    private final Options options;
    private final Path scratch;
    private final Warnings warnings;
    private final Store store;
    private final StoreIO io;
    private final Warehouse warehouse;
    private final Upkeep upkeep;
    private final Share share;
    private boolean emptied;

    IcebergPublisher(String job, Options options, Path stateDir, Warnings warnings) {
        String path = options.get(IcebergOptions.PATH);
        this.options = options;
        this.scratch = stateDir.resolve("partitions");
        this.warnings = warnings;
        this.store = Store.open(path, options);
        this.io = new StoreIO(options);
        this.warehouse =
                new Warehouse((StoreOptions.isS3(path) ? "" : Locations.LOCAL) + store.locate(""), options, io);
        this.upkeep = new Upkeep(warehouse, options);
        this.share = new Share(Digest.of(store.locate("") + " " + job));
    }

    @Override
    public Logbook logbook(String job) {
        return new StoreLogbook(store, "_bulkhead/" + Locations.folder(job));
    }

    @Override
    public TablePath fit(TablePath wanted) {
        return wanted.schema().isEmpty() ? new TablePath(Warehouse.DEFAULT_NAMESPACE, wanted.table()) : wanted;
    }

    @Override
    public Gathering gathering() {
        return new Gathering(UPLOAD_BYTES, options.get(IcebergOptions.INTERVAL));
    }

    @Override
    public boolean holds(TablePath target, boolean rows) throws IOException {
        Optional<Table> table = warehouse.find(target);
        return table.isPresent() && (!rows || Piece.hasRows(Piece.of(table.get(), List.of())));
    }

    @Override
    public long count(TablePath target) throws IOException {
        Optional<Table> table = warehouse.find(target);
        return table.isPresent() ? Piece.rows(Piece.of(table.get(), List.of())) : 0;
    }

    /** A REST catalog's own permissions show only when it is asked to commit. */
    @Override
    public void requireWritable(TablePath target) throws IOException {
        StoreIO.Place folder = io.place(warehouse.folder(target));
        folder.store().requireWritable(folder.name());
    }

    @Override
    public Terms admit(StagedTable table, Destination destination) {
        Design design = new Design(table, options);
        Optional<Table> existing = warehouse.find(table.target());
        boolean recreates = destination.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA && !table.merged();
        if (existing.isPresent() && !recreates) {
            List<Column> missing = design.missingFrom(existing.get().schema());
            if (!missing.isEmpty() && !destination.evolution().addsColumns()) {
                throw Refusal.ofTable(
                        "the Iceberg table " + table.target() + " lacks the columns "
                                + missing.stream().map(Column::name).collect(Collectors.joining(", ")),
                        "Add them there, set sink.evolve, or leave them out");
            }
            if (design.differsInPartitions(existing.get())) {
                warnings.warn(
                        table.source(),
                        "Its Iceberg table keeps the partitions that it has. sink.partition_by applies when a table is created.");
            }
        }
        Revision preview = warehouse.preview(existing, design);
        design.applyTo(preview, recreates ? Commit.Mode.RECREATE : Commit.Mode.APPEND);
        RowParser parser = new RowParser(table, preview.table().schema());
        return new Terms(!table.key().isEmpty(), Optional.of(() -> parser));
    }

    @Override
    public void admitFreshCopy(StagedTable table) throws IOException {
        Optional<Table> existing = warehouse.find(table.target());
        if (existing.isPresent() && table.key().isEmpty()) {
            share.requireAll(existing.get(), table.target(), Share.FRESH_COPY);
        }
    }

    @Override
    public String write(Upload upload) throws IOException {
        TablePath target = upload.table().target();
        UploadFiles files = new UploadFiles(io, warehouse.folder(target), upload.id());
        if (!upload.copy()) {
            ChangeUpload.write(upload, files);
            return ChangeUpload.RECEIPT;
        }
        Design design = new Design(upload.table(), options);
        Revision preview = warehouse.preview(warehouse.find(target), design);
        design.applyTo(preview, upload.mode());
        ManifestFile manifest = CopyUpload.write(
                upload,
                preview.table(),
                files,
                emptiedScratch(),
                warning -> warnings.warn(upload.table().source(), warning));
        return new CopyUpload.Receipt(design.fingerprint(preview.table()), manifest).text();
    }

    /** Only the process that has the state folder writes, so what it first finds there is left from a crash. */
    private synchronized Path emptiedScratch() throws IOException {
        if (!emptied && Files.isDirectory(scratch)) {
            try (Stream<Path> piles = Files.list(scratch)) {
                for (Path pile : piles.toList()) {
                    Files.deleteIfExists(pile);
                }
            }
        }
        emptied = true;
        return scratch;
    }

    @Override
    public void commit(Commit commit, Runnable sign) throws Exception {
        Design design = new Design(commit.table(), options);
        try {
            new Publication(commit, design, warehouse, io.signing(sign), emptiedScratch(), share)
                    .run()
                    .forEach(warning -> warnings.warn(commit.table().source(), warning));
        } catch (Lost lost) {
            // Giving it up has left an empty snapshot, as will each probe of a table that stays stuck.
            try {
                maintain(commit.table(), sign);
            } catch (Exception failure) {
                lost.addSuppressed(failure);
            }
            throw lost;
        }
    }

    @Override
    public void discard(TablePath target, String upload) throws IOException {
        new UploadFiles(io, warehouse.folder(target), upload).removeAll();
    }

    @Override
    public void alter(SchemaChange change, StagedTable after, Destination destination) throws Exception {
        if (change instanceof SchemaChange.RenameTable rename) {
            rename(rename.formerTarget(), destination);
        } else if (warehouse.find(after.target()).isPresent()) {
            warehouse.revise(after.target(), io, revision -> new Alteration(revision, change, destination).make());
        }
    }

    private void rename(TablePath former, Destination destination) {
        TablePath target = destination.target();
        Optional<Table> table = warehouse.find(former);
        if (table.isEmpty() || former.equals(target)) {
            return;
        }
        if (destination.evolution().behavior() == Evolution.Behavior.QUARANTINE
                || warehouse
                        .find(target)
                        .filter(other -> !other.uuid().equals(table.get().uuid()))
                        .isPresent()) {
            throw Refusal.ofTable(
                    "the Iceberg table " + former + " cannot be renamed to " + target
                            + ": that name is taken, or schema_changes.behavior is QUARANTINE",
                    "Rename it in the catalog, and the table goes on by itself");
        }
        warehouse.rename(former, target);
    }

    @Override
    public void maintain(StagedTable table, Runnable sign) throws Exception {
        upkeep.maintain(table.target(), io.signing(sign));
    }

    @Override
    public Optional<Counterpart> counterpart(StagedTable table, List<Column> source) {
        return Optional.of(IcebergCounterpart.of(
                table, source, warehouse.freeze(table.target()).schema()));
    }

    Source targets() {
        return new Targets(warehouse, this);
    }

    @Override
    public void ping() throws IOException {
        store.ping();
        warehouse.ping();
    }

    @Override
    public void close() {
        warehouse.close();
        io.release();
        store.close();
    }
}
