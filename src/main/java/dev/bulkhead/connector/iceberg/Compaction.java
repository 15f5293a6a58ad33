package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Helpers;
import dev.bulkhead.connector.iceberg.data.Output;
import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.Row;
import dev.bulkhead.connector.iceberg.data.Series;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.PropertyUtil;

/** Merges a partition's small files, and rewrites those that have lost many rows, so that their delete files go. */
final class Compaction implements Output {
    /** Files are merged with those of about their size, so a row is rewritten only a few times on its way to a full file. */
    private static final int TIER_BITS = 3;

    private static final long SMALLEST_TIER_BYTES = 256 << 10;
    private static final double MOST_DELETED = 0.3;

    /** The table's next commit waits for it, so the rest is left for the next time. */
    private static final long MOST_BYTES = 128L << 20;

    private final Revision revision;
    private final RewriteFiles rewrite;

    private record Group(int spec, Row partition, int tier) {}

    Compaction(Revision revision) {
        this.revision = revision;
        this.rewrite = Helpers.assist(revision.table().newRewrite());
    }

    /** Goes by the snapshot's totals, and so reads no manifest. Another engine may have left them out. */
    static boolean mayBeDue(Table table, int leastFiles) {
        Snapshot latest = table.currentSnapshot();
        return latest != null
                && (total(latest, SnapshotSummary.TOTAL_DELETE_FILES_PROP) > 0
                        || total(latest, SnapshotSummary.TOTAL_DATA_FILES_PROP) >= leastFiles
                        || total(latest, SnapshotSummary.TOTAL_FILE_SIZE_PROP) >= Series.fileBytes(table.properties()));
    }

    private static long total(Snapshot snapshot, String name) {
        return snapshot.summary() == null
                ? Long.MAX_VALUE
                : PropertyUtil.propertyAsLong(snapshot.summary(), name, Long.MAX_VALUE);
    }

    /** False if nothing is worth doing, where so many small files are. */
    boolean make(int leastFiles) throws IOException {
        long done = 0;
        for (List<Piece> pieces : plan(leastFiles)) {
            if (!pieces.isEmpty() && done < MOST_BYTES) {
                merge(pieces);
                done += bytes(pieces);
            }
        }
        if (done > 0) {
            rewrite.validateFromSnapshot(table().currentSnapshot().snapshotId()).commit();
        }
        return done > 0;
    }

    private List<List<Piece>> plan(int leastFiles) throws IOException {
        long full = Series.fileBytes(table().properties());
        Map<Group, List<Piece>> groups = new LinkedHashMap<>();
        List<List<Piece>> due = new ArrayList<>();
        for (Piece piece : Piece.of(table(), List.of())) {
            long bytes = piece.file().fileSizeInBytes();
            if (piece.isPlain() && bytes < full / 2) {
                int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes / SMALLEST_TIER_BYTES);
                Group group = new Group(
                        piece.file().specId(), Row.of(piece.file().partition()), (bits + TIER_BITS - 1) / TIER_BITS);
                List<Piece> alike = groups.computeIfAbsent(group, any -> new ArrayList<>());
                alike.add(piece);
                if (bytes(alike) >= full) {
                    due.add(alike);
                    groups.remove(group);
                }
            } else if (piece.isPlain() && isWorn(piece)) {
                due.add(List.of(piece));
            }
        }
        for (List<Piece> alike : groups.values()) {
            due.add(
                    alike.size() >= leastFiles
                            ? alike
                            : alike.stream().filter(Compaction::isWorn).toList());
        }
        return due;
    }

    private void merge(List<Piece> pieces) throws IOException {
        Piece first = pieces.get(0);
        try (Series files = new Series(this, first.spec(), first.file().partition())) {
            for (Piece piece : pieces) {
                piece.read(table().schema(), files);
                rewrite.deleteFile(piece.file());
                piece.ownDeletes().forEach(rewrite::deleteFile);
            }
        }
    }

    private static long bytes(List<Piece> pieces) {
        return pieces.stream()
                .mapToLong(piece -> piece.file().fileSizeInBytes())
                .sum();
    }

    private static boolean isWorn(Piece piece) {
        return piece.ownDeletes().stream().mapToLong(DeleteFile::recordCount).sum()
                > MOST_DELETED * piece.file().recordCount();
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
        rewrite.addFile(file);
    }
}
