package dev.bulkhead.connector.iceberg;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.iceberg.data.Duplicates;
import dev.bulkhead.connector.iceberg.data.ParquetFiles;
import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.Rows;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.staging.Commit;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;

/** Puts the uploaded files of a copy into a table, so that each key is there once. */
final class CopyCommit {
    private final Commit commit;
    private final Contents contents;
    private final StoreIO io;
    private final List<Types.NestedField> key;
    private final List<DataFile> files = new ArrayList<>();
    private final List<Piece> added = new ArrayList<>();

    CopyCommit(Commit commit, Contents contents, StoreIO io) {
        this.commit = commit;
        this.contents = contents;
        this.io = io;
        this.key = commit.table().key().stream()
                .map(contents.table().schema().asStruct()::field)
                .toList();
    }

    /** False unless all files are there, and fit the table. With {@code copies}, the table gets those in their place. */
    boolean add(Design design, boolean copies) throws IOException {
        for (Commit.Written upload : commit.uploads()) {
            Optional<List<DataFile>> some =
                    CopyUpload.Receipt.parse(upload.receipt()).files(contents.table(), design);
            if (some.isEmpty()) {
                return false;
            }
            files.addAll(some.get());
        }
        if (!key.isEmpty()) {
            eraseReplaced();
        }
        for (DataFile file : files) {
            added.add(contents.take(copies ? copy(file) : file));
        }
        return true;
    }

    private void eraseReplaced() throws IOException {
        Erasure erasure = new Erasure(key, true);
        List<Piece> older = contents.pieces(erasure.bounded());
        if (older.isEmpty()) {
            return;
        }
        for (DataFile file : files) {
            ParquetFiles.read(io.newInputFile(file.location()), new Schema(key), row -> {
                erasure.add(row);
                if (erasure.weight() > 2 * ParquetFiles.BUDGET) {
                    erasure.applyTo(older);
                }
            });
        }
        erasure.applyTo(older);
    }

    /** Deletes the rows whose key a later upload has too, and counts them. No upload has a key twice. */
    long eraseDuplicates(Path scratch) throws IOException {
        if (key.isEmpty() || commit.uploads().size() == 1) {
            return 0;
        }
        NavigableMap<Long, Piece> byFirstRow = new TreeMap<>();
        long rows = 0;
        for (Piece piece : added) {
            byFirstRow.put(rows, piece);
            rows += piece.file().recordCount();
        }
        Duplicates.Listener deletion = row -> {
            Map.Entry<Long, Piece> place = requireNonNull(byFirstRow.floorEntry(row));
            place.getValue().delete(Math.toIntExact(row - place.getKey()));
        };
        return new Duplicates(this::scanKeys, deletion, ParquetFiles.BUDGET).find(scratch, io.sign());
    }

    private void scanKeys(Rows rows) throws IOException {
        for (Piece piece : added) {
            piece.scan(new Schema(key), Expressions.alwaysTrue(), rows);
        }
    }

    private DataFile copy(DataFile file) throws IOException {
        OutputFile target = contents.newFile();
        try (InputStream in = io.newInputFile(file.location()).newStream();
                OutputStream out = target.create()) {
            in.transferTo(out);
        }
        return DataFiles.builder(contents.table().spec())
                .copy(file)
                .withPath(target.location())
                .build();
    }
}
