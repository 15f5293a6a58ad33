package dev.bulkhead.engine.work;

/** How a unit of work ended, if not in a fault. */
public interface Outcome {
    /** The rows that it committed. */
    default long rows() {
        return 0;
    }

    /** False if another unit is to finish it, and to be counted in its place. */
    default boolean isFinal() {
        return true;
    }

    /** It was slow, gave its worker up, and has to be done later. */
    record Postponed() implements Outcome {}

    /** It no longer fits what the target has got, so the table has to be copied from the start. */
    record Outdated(String reason) implements Outcome {}

    /** It was left undone, because the job or its table is ending. */
    record Abandoned() implements Outcome {}
}
