package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Duplicates;
import dev.bulkhead.connector.iceberg.data.ParquetFiles;
import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.staging.Commit;
import dev.bulkhead.staging.Publisher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;

/**
 * One commit. The table's properties keep the number of each series' latest, where neither snapshot expiry nor another
 * writer's commit touches it, so a repetition changes nothing.
 */
final class Publication {
    private static final String LATEST = "bulkhead.commit.";

    /** Follows the number if the table has copies of the uploaded files, and not those themselves. */
    private static final String COPIED = " copied";

    private final Commit commit;
    private final Design design;
    private final Warehouse warehouse;
    private final StoreIO io;
    private final Path scratch;
    private final Share share;
    private final List<String> warnings = new ArrayList<>();
    private boolean copied;
    private boolean lost;

    Publication(Commit commit, Design design, Warehouse warehouse, StoreIO io, Path scratch, Share share) {
        this.commit = commit;
        this.design = design;
        this.warehouse = warehouse;
        this.io = io;
        this.scratch = scratch;
        this.share = share;
    }

    /** Returns what the user should be warned of. */
    List<String> run() throws Exception {
        TablePath target = commit.table().target();
        Optional<Table> found = warehouse.find(target);
        if (found.isEmpty()) {
            // A merged target is emptied by a commit of no changes, which may be its first.
            boolean creates = isCopy() || commit.mode() != Commit.Mode.APPEND;
            if (!creates
                    || !commit.uploads().stream()
                            .allMatch(upload -> files(upload).head(extension()).exists())) {
                throw creates
                        ? lost()
                        : new Publisher.Lost(Warehouse.gone(target).getMessage() + ". "
                                + Warehouse.gone(target).hint());
            }
            warehouse.create(design);
        }
        try {
            warehouse.revise(target, found.orElseGet(() -> warehouse.require(target)), io, this::make);
            if (lost) {
                giveUp(lost());
            }
        } catch (Refusal refusal) {
            if (refusal.scope() != Scope.TABLE && refusal.scope() != Scope.ROW) {
                throw refusal;
            }
            // Otherwise it would be repeated for ever, and stand in the way of a fresh copy.
            giveUp(new Publisher.Lost(refusal.getMessage() + ". " + refusal.hint()));
        }
        for (Commit.Written upload : commit.uploads()) {
            if (copied) {
                files(upload).removeAll();
            } else {
                files(upload).removeHead(extension());
            }
        }
        return warnings;
    }

    /** Another process may have found the uploads in order. An empty commit makes it look again, unless it has been quicker. */
    private void giveUp(Publisher.Lost reason) throws Exception {
        commit.uploads().forEach(upload -> files(upload).removeHead(extension()));
        warehouse.revise(commit.table().target(), io, revision -> {
            lost = !isMade(revision.table());
            return lost;
        });
        if (lost) {
            throw reason;
        }
    }

    private Publisher.Lost lost() {
        return new Publisher.Lost("the files for a commit to " + commit.table().target()
                + " are gone or damaged, or the table has been altered since they were written");
    }

    private boolean isMade(Table table) {
        String latest = table.properties().get(LATEST + commit.series());
        copied = (commit.number() + COPIED).equals(latest);
        return latest != null && Long.parseLong(latest.replace(COPIED, "")) >= commit.number();
    }

    private boolean make(Revision revision) throws IOException {
        lost = false;
        warnings.clear();
        if (isMade(revision.table())) {
            return false;
        }
        design.applyTo(revision, commit.mode());
        Contents contents = new Contents(revision);
        if (replacesRows(revision.table())) {
            contents.clear();
        }
        lost = !(isCopy() ? addCopy(contents) : addChanges(contents));
        if (!lost) {
            contents.finish();
            share.count(contents);
            revision.table()
                    .updateProperties()
                    .set(LATEST + commit.series(), commit.number() + (copied ? COPIED : ""))
                    .commit();
        }
        return !lost;
    }

    /** Nothing tells the job's rows from others', so a fresh copy into a shared table can only go by the key. */
    private boolean replacesRows(Table table) throws IOException {
        if (commit.mode() != Commit.Mode.REPLACE_OWN) {
            return commit.mode() != Commit.Mode.APPEND;
        } else if (commit.table().key().isEmpty()) {
            share.requireAll(table, commit.table().target(), Share.FRESH_COPY);
        } else if (!share.isAll(table)) {
            warnings.add(
                    "Its fresh copy only upserts, since its target has rows that this job has not written. Rows that the"
                            + " source no longer has stay, unless sink.data_save_mode is DROP_DATA.");
            return false;
        }
        return true;
    }

    private boolean addChanges(Contents contents) throws IOException {
        RowParser parser = new RowParser(commit.table(), contents.table().schema());
        Fold fold =
                new Fold(contents, parser.identity(), !commit.table().key().isEmpty(), scratch, ParquetFiles.BUDGET);
        for (Commit.Written upload : commit.uploads()) {
            if (!ChangeUpload.isIntact(files(upload))) {
                return false;
            }
            ChangeUpload.apply(files(upload), commit.table(), parser, fold);
        }
        if (contents.isCleared() && commit.mode() == Commit.Mode.APPEND) {
            share.requireAll(contents.table(), commit.table().target(), "the source's truncation");
        }
        fold.flush();
        return true;
    }

    private boolean addCopy(Contents contents) throws IOException {
        // Readers may be allowed into the table's own folder alone.
        copied = !contents.table()
                .location()
                .equals(warehouse.folder(commit.table().target()));
        CopyCommit copy = new CopyCommit(commit, contents, io);
        if (!copy.add(design, copied)) {
            return false;
        }
        long duplicates = copy.eraseDuplicates(scratch);
        if (duplicates > 0) {
            warnings.add(Duplicates.warning(duplicates));
        }
        return true;
    }

    private boolean isCopy() {
        return !commit.uploads().get(0).receipt().equals(ChangeUpload.RECEIPT);
    }

    private String extension() {
        return isCopy() ? CopyUpload.EXTENSION : ChangeUpload.EXTENSION;
    }

    private UploadFiles files(Commit.Written upload) {
        return new UploadFiles(io, warehouse.folder(commit.table().target()), upload.id());
    }
}
