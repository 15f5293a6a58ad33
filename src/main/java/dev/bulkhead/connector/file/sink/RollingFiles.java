package dev.bulkhead.connector.file.sink;

import dev.bulkhead.format.FileFormat;
import dev.bulkhead.format.RowWriter;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.staging.Upload;
import dev.bulkhead.storage.Draft;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes one upload into a folder that is out of sight. Its files have no extension there, so that no glob finds them. */
final class RollingFiles implements AutoCloseable {
    private final Store store;
    private final String folder;
    private final FileFormat format;
    private final TableSchema schema;
    private final long limit;
    private final List<Receipt.Staged> files = new ArrayList<>();
    private final Batch some = new Batch();
    private final CRC32C checksum = new CRC32C();
    private @Nullable Draft draft;
    private @Nullable RowWriter writer;
    private long rows;
    private long bytes;

    /** A file ends with the row that brings it to {@code limit} bytes of text. */
    RollingFiles(Store store, String folder, FileFormat format, TableSchema schema, long limit) {
        this.store = store;
        this.folder = folder;
        this.format = format;
        this.schema = schema;
        this.limit = limit;
    }

    /** A copy without rows still gets a file, which shows the columns. */
    List<Receipt.Staged> write(Upload upload) throws IOException {
        long sequence = upload.firstSequence();
        for (Optional<Upload.Piece> next = upload.rows().next();
                next.isPresent();
                next = upload.rows().next()) {
            Batch batch = next.get().rows();
            if (upload.followed() || bytes + batch.length() > limit) {
                rowByRow(upload, next.get(), sequence);
                // A piece of changes may be one small transaction, so those are written together.
                if (!upload.followed()) {
                    addSome();
                }
            } else {
                add(batch);
            }
            sequence += batch.rows();
        }
        addSome();
        if (files.isEmpty() && upload.copy()) {
            open();
        }
        roll();
        return List.copyOf(files);
    }

    private void rowByRow(Upload upload, Upload.Piece piece, long sequence) throws IOException {
        int columns = upload.table().columns().size();
        RowCursor row = new RowCursor(piece.rows(), Math.max(1, columns));
        for (int at = 0; row.next(); at++) {
            if (upload.followed()) {
                String op = upload.copy() ? "copy" : piece.ops().get(at).name().toLowerCase(Locale.ROOT);
                ChangeColumns.append(row, columns, op, piece.position(), sequence + at, some);
            } else {
                some.put(row.bytes(), row.start(0), row.end(Math.max(0, columns - 1)) + 1 - row.start(0));
                some.endRow();
            }
            if (some.isFull() || bytes + some.length() >= limit) {
                addSome();
            }
        }
    }

    private void addSome() throws IOException {
        add(some);
        some.clear();
    }

    private void add(Batch batch) throws IOException {
        if (batch.rows() > 0) {
            open().write(batch);
            rows += batch.rows();
            bytes += batch.length();
        }
        if (bytes >= limit) {
            roll();
        }
    }

    private RowWriter open() throws IOException {
        if (writer == null) {
            checksum.reset();
            draft = store.create(folder + "/" + files.size());
            writer = format.writer(schema, new CheckedOutputStream(draft, checksum));
        }
        return writer;
    }

    private void roll() throws IOException {
        if (writer != null && draft != null) {
            writer.finish();
            StoredFile file = draft.publishVersion();
            files.add(new Receipt.Staged(
                    file.name(), format.extension(), rows, file.size(), file.version(), checksum.getValue()));
        }
        close();
        rows = 0;
        bytes = 0;
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
        if (draft != null) {
            draft.close();
        }
        writer = null;
        draft = null;
    }
}
