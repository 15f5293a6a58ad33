package dev.bulkhead.plugin;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import java.util.List;
import java.util.Optional;

/** Reads a table whose rows exist only as changes in a log. Its copy makes the target, and brings no rows. */
public interface RowlessReader extends TableReader {

    @Override
    Structure structure();

    @Override
    Position seam();

    @Override
    default TableSchema schema() {
        return structure().schema();
    }

    @Override
    default List<Chunk> split(long chunkBytes) {
        return List.of(Chunk.WHOLE);
    }

    @Override
    default Optional<String> highest(String column, Chunk chunk) {
        return Optional.empty();
    }

    @Override
    default void singleOutBadRows() {}

    @Override
    default void start(Chunk chunk, RowLayout layout) {}

    @Override
    default boolean fill(Batch batch) {
        return false;
    }

    @Override
    default void cancel() {}

    @Override
    default void close() {}
}
