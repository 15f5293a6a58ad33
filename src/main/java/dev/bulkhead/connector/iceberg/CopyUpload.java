package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Duplicates;
import dev.bulkhead.connector.iceberg.data.Fanout;
import dev.bulkhead.connector.iceberg.data.Output;
import dev.bulkhead.connector.iceberg.data.ParquetFiles;
import dev.bulkhead.connector.iceberg.data.Row;
import dev.bulkhead.connector.iceberg.data.RowParser;
import dev.bulkhead.connector.iceberg.data.Rows;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.staging.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** A part of a copy, as finished data files which a commit only has to name. A manifest lists them. */
final class CopyUpload implements Output {
    static final String EXTENSION = ".avro";

    private final Table table;
    private final UploadFiles files;
    private final List<DataFile> written = new ArrayList<>();
    private int started;
    private Runnable sign = () -> {};

    /** @param fingerprint that of the table for which the files were written */
    record Receipt(String fingerprint, ManifestFile manifest) {
        static Receipt parse(String text) throws IOException {
            String[] parts = text.split(" ", 2);
            return new Receipt(
                    parts[0], ManifestFiles.decode(Base64.getDecoder().decode(parts[1])));
        }

        String text() throws IOException {
            return fingerprint + " " + Base64.getEncoder().encodeToString(ManifestFiles.encode(manifest));
        }

        /** Nothing unless all of them are there, and fit the table. */
        Optional<List<DataFile>> files(Table table, Design design) throws IOException {
            if (!fingerprint.equals(design.fingerprint(table)) || !isThere(table, manifest.path(), manifest.length())) {
                return Optional.empty();
            }
            List<DataFile> files = new ArrayList<>();
            try (CloseableIterable<DataFile> listed = ManifestFiles.read(manifest, table.io(), table.specs())) {
                listed.forEach(file ->
                        files.add(DataFiles.builder(table.spec()).copy(file).build()));
            }
            return Optional.of(files)
                    .filter(all ->
                            all.stream().allMatch(file -> isThere(table, file.location(), file.fileSizeInBytes())));
        }

        private static boolean isThere(Table table, String location, long bytes) {
            InputFile file = table.io().newInputFile(location);
            return file.exists() && file.getLength() == bytes;
        }
    }

    private CopyUpload(Table table, UploadFiles files) {
        this.table = table;
        this.files = files;
    }

    /** @param table as it will be at the commit */
    static ManifestFile write(Upload upload, Table table, UploadFiles files, Path scratch, Consumer<String> warnings)
            throws IOException {
        CopyUpload output = new CopyUpload(table, files);
        RowParser parser = new RowParser(upload.table(), table.schema());
        Runnable sign = () -> StoreIO.unchecked(upload.rows()::next);
        BitSet replaced = new BitSet();
        if (!upload.table().key().isEmpty()) {
            Duplicates.Keys keys = rows -> read(upload, parser::sought, rows);
            long duplicates = new Duplicates(keys, row -> replaced.set(Math.toIntExact(row)), ParquetFiles.BUDGET)
                    .find(scratch, sign);
            if (duplicates > 0) {
                warnings.accept(Duplicates.warning(duplicates));
            }
        }
        try (Fanout fanout = new Fanout(output, scratch, ParquetFiles.BUDGET)) {
            AtomicLong rows = new AtomicLong();
            read(upload, parser::whole, row -> {
                long number = rows.getAndIncrement();
                if (number >= replaced.length() || !replaced.get((int) number)) {
                    fanout.add(row);
                }
            });
            // With many partitions, much is written only now.
            output.sign = sign;
            fanout.finish();
        }
        ManifestWriter<DataFile> manifest =
                ManifestFiles.write(Design.FORMAT_VERSION, table.spec(), files.newHead(EXTENSION), 0L);
        try (manifest) {
            output.written.forEach(file -> manifest.add(file, 0));
        }
        return manifest.toManifestFile();
    }

    private static void read(Upload upload, Function<RowCursor, Row> parser, Rows rows) throws IOException {
        upload.rows().rewind();
        for (Optional<Upload.Piece> next = upload.rows().next();
                next.isPresent();
                next = upload.rows().next()) {
            RowCursor row =
                    new RowCursor(next.get().rows(), upload.table().columns().size());
            while (row.next()) {
                rows.add(parser.apply(row));
            }
        }
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public OutputFile newFile() {
        return files.newDataFile(started++);
    }

    @Override
    public void add(DataFile file) {
        written.add(file);
        sign.run();
    }
}
