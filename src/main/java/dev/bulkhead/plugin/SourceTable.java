package dev.bulkhead.plugin;

import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One table of a source. Several of its readers may be open at once. */
public interface SourceTable {

    /** A guess from the catalog's statistics, for showing progress; 0 if there is none. */
    long estimatedRows();

    /** Takes a connection and opens the table for reading. Fails if it is locked, forbidden or partly hidden. */
    TableReader open() throws Exception;

    /** The tables that its foreign keys refer to, if that is known without opening it. */
    default Optional<List<TablePath>> parents() {
        return Optional.empty();
    }

    /** The same for all of its readers. */
    default Lot lot() {
        return Lot.NONE;
    }

    /** By column, how many values of a {@link TableReader#borrow borrowed} chunk were read as NULL. The table's owner warns of them. */
    default Map<String, Long> nulled(Chunk chunk) {
        return Map.of();
    }

    /** Another process has read this chunk, so none of its readers will. That one has {@link #nulled} these values. */
    default void passOver(Chunk chunk, Map<String, Long> nulled) {}
}
