package dev.bulkhead.connector.kafka.source;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.RowlessReader;
import dev.bulkhead.plugin.Structure;
import java.util.Optional;

/**
 * Shows a table's structure. Its rows exist only as messages.
 *
 * @param copies whether it is for the copy that those messages follow. Anyone else who asks for rows is refused
 */
record TopicReader(@Override Structure structure, @Override Position seam, boolean copies) implements RowlessReader {

    @Override
    public Optional<String> highest(String column, Chunk chunk) {
        throw noRows();
    }

    @Override
    public void start(Chunk chunk, RowLayout layout) {
        if (!copies) {
            throw noRows();
        }
    }

    private static Refusal noRows() {
        return new Refusal(
                Scope.FATAL, "a topic has changes, and no rows to read", "Run the job, which follows its messages");
    }
}
