package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Row;
import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.staging.StagedTable;
import dev.bulkhead.staging.Upload;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.io.InputFile;

/** Changes, kept as they came until their commit. Only then is it known which rows they replace. */
final class ChangeUpload {
    static final String EXTENSION = ".changes";
    static final String RECEIPT = "changes";
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int END = -1;

    /** An operation is stored as its place here. */
    private static final List<Changes.Op> OPS =
            List.of(Changes.Op.INSERT, Changes.Op.UPDATE, Changes.Op.BEFORE, Changes.Op.DELETE, Changes.Op.TRUNCATE);

    private ChangeUpload() {}

    static void write(Upload upload, UploadFiles files) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(
                new GZIPOutputStream(files.newHead(EXTENSION).create(), BUFFER_BYTES)))) {
            for (Optional<Upload.Piece> next = upload.rows().next();
                    next.isPresent();
                    next = upload.rows().next()) {
                Upload.Piece piece = next.get();
                out.writeInt(piece.rows().length());
                out.write(piece.rows().bytes(), 0, piece.rows().length());
                for (Changes.Op op : piece.ops()) {
                    out.write(OPS.indexOf(op));
                }
            }
            out.writeInt(END);
        }
    }

    /** Whether it is there, and matches its checksum. */
    static boolean isIntact(UploadFiles files) throws IOException {
        InputFile head = files.head(EXTENSION);
        if (!head.exists()) {
            return false;
        }
        try (InputStream stored = head.newStream();
                InputStream in = new GZIPInputStream(stored, BUFFER_BYTES)) {
            in.transferTo(OutputStream.nullOutputStream());
            return true;
        } catch (ZipException | EOFException damaged) {
            return false;
        }
    }

    static void apply(UploadFiles files, StagedTable table, RowParser parser, Fold fold) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(
                new GZIPInputStream(files.head(EXTENSION).newStream(), BUFFER_BYTES)))) {
            for (int length = in.readInt(); length != END; length = in.readInt()) {
                RowCursor row = new RowCursor(
                        in.readNBytes(length), length, table.columns().size());
                boolean moved = false;
                while (row.next()) {
                    Changes.Op op = OPS.get(in.readByte());
                    if (op == Changes.Op.TRUNCATE) {
                        fold.truncate();
                    } else if (op == Changes.Op.DELETE || op == Changes.Op.BEFORE) {
                        fold.delete(parser.sought(row));
                    } else {
                        Row values = parser.whole(row);
                        if (op == Changes.Op.UPDATE && !moved) {
                            fold.delete(values);
                        }
                        fold.put(values);
                    }
                    moved = op == Changes.Op.BEFORE;
                }
            }
        }
    }
}
