package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The files of one upload. Its head holds its changes, or lists the data files of a copy. The head goes once the upload is
 * committed or given up, and without it nobody commits the upload.
 */
final class UploadFiles {
    private final StoreIO io;
    private final String folder;
    private final String id;

    UploadFiles(StoreIO io, String folder, String id) {
        this.io = io;
        this.folder = folder;
        this.id = id;
    }

    private String head() {
        return folder + "/_uploads/" + id;
    }

    OutputFile newHead(String extension) {
        return io.newOutputFile(head() + extension);
    }

    InputFile head(String extension) {
        return io.newInputFile(head() + extension);
    }

    OutputFile newDataFile(int number) {
        return io.newOutputFile(folder + "/data/" + id + "-" + number + ".parquet");
    }

    void removeHead(String extension) {
        io.deleteFile(head() + extension);
    }

    void removeAll() throws IOException {
        removeHead(ChangeUpload.EXTENSION);
        removeHead(CopyUpload.EXTENSION);
        StoreIO.Place data = io.place(folder + "/data");
        for (StoredFile file : data.store().list(data.name())) {
            if (file.fileName().startsWith(id + "-")) {
                data.store().delete(file.name());
            }
        }
    }
}
