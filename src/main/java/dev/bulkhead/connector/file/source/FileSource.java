package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Folder;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import java.io.IOException;
import java.util.List;

/** A folder's tables, as of one look at it. */
final class FileSource extends FolderEnd implements Source {

    private final Folder.Listing listing;

    FileSource(Intake intake, Folder.Listing listing) {
        super(intake);
        this.listing = listing;
    }

    /** For a job that does not follow the folder. */
    static FileSource open(Intake intake) throws IOException {
        try {
            return new FileSource(intake, intake.look());
        } catch (IOException | RuntimeException failure) {
            intake.close();
            throw failure;
        }
    }

    @Override
    public List<Listed> list() {
        return intake.withKnown(listing.tables());
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) {
        return selections.stream()
                .<SourceTable>map(selection -> new FileTable(intake, selection, listing))
                .toList();
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) {
        return List.of();
    }

    /** A log's snapshot shares the folder with its log. */
    @Override
    public void close() {
        if (!intake.follows()) {
            intake.close();
        }
    }
}
