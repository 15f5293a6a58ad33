package dev.bulkhead.engine.table;

import java.util.List;

/** How a unit of work ended, if not in a fault. */
public sealed interface Outcome {

    /** The rows that it committed. */
    default long rows() {
        return 0;
    }

    /** The table is complete. */
    record Completed(@Override long rows) implements Outcome {}

    /** These chunks are left to copy, perhaps none, and then the table is to be completed. */
    record Divided(List<Piece> pieces, @Override long rows) implements Outcome {}

    record ChunkCopied(@Override long rows) implements Outcome {}

    /** It was slow, gave its worker up, and has to be done later. */
    record Postponed() implements Outcome {}

    /** The table changed between its chunks, and has to start again. */
    record Outdated(String reason) implements Outcome {}

    /** It was left undone, because the job or its table is ending. */
    record Abandoned() implements Outcome {}
}
