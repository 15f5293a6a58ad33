package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Helpers;
import dev.bulkhead.connector.iceberg.data.Output;
import dev.bulkhead.connector.iceberg.data.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** A table's rows while a revision changes them. All that is done to them becomes one snapshot. */
final class Contents implements Output {
    private final Revision revision;
    private final List<Piece> added = new ArrayList<>();
    private @Nullable List<Piece> held;
    private boolean cleared;

    Contents(Revision revision) {
        this.revision = revision;
    }

    @Override
    public Table table() {
        return revision.table();
    }

    @Override
    public OutputFile newFile() {
        return revision.newFile();
    }

    @Override
    public void add(DataFile file) {
        take(file);
    }

    /** The same, for a caller that may delete some of its rows. */
    Piece take(DataFile file) {
        Piece piece = new Piece(revision.table(), file);
        added.add(piece);
        return piece;
    }

    boolean isCleared() {
        return cleared;
    }

    long rowsAdded() throws IOException {
        return Piece.rows(added);
    }

    /** Of those that were there, one by one. */
    long rowsRemoved() {
        return held == null ? 0 : held.stream().mapToLong(Piece::newlyDeleted).sum();
    }

    void clear() {
        cleared = true;
        added.clear();
    }

    /** The files with rows by now. The first call decides which columns of those that were there come with their bounds. */
    List<Piece> pieces(List<String> bounded) throws IOException {
        return Stream.concat(cleared ? Stream.empty() : held(bounded).stream(), added.stream())
                .toList();
    }

    private List<Piece> held(List<String> bounded) throws IOException {
        if (held == null) {
            held = Piece.of(revision.table(), bounded);
        }
        return held;
    }

    /** Adds the snapshot to the revision, unless nothing has changed. */
    void finish() throws IOException {
        RowDelta delta = Helpers.assist(revision.table().newRowDelta());
        List<Piece> before = cleared || held != null ? held(List.of()) : List.of();
        List<Piece> changed =
                before.stream().filter(piece -> cleared || piece.hasChanged()).toList();
        for (Piece piece : changed) {
            (cleared ? piece.deletes() : piece.ownDeletes()).forEach(delta::removeDeletes);
            if (cleared || isSpent(piece)) {
                delta.removeRows(piece.file());
            } else {
                delta.addDeletes(piece.writeDeletes(revision.newFile()));
            }
        }
        for (Piece piece : added) {
            if (!isSpent(piece)) {
                delta.addRows(piece.file());
                if (piece.hasChanged()) {
                    delta.addDeletes(piece.writeDeletes(revision.newFile()));
                }
            }
        }
        if (!changed.isEmpty() || !added.isEmpty()) {
            delta.commit();
        }
    }

    private static boolean isSpent(Piece piece) throws IOException {
        return piece.deleted().cardinality() == piece.file().recordCount();
    }
}
