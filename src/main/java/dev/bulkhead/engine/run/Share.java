package dev.bulkhead.engine.run;

/** Which of the things that a job does once fall to this process. The defaults are for one that has the job to itself. */
public interface Share {

    Share ALL = new Share() {};

    /** Whether it speaks for the running job just now. */
    default boolean leads() {
        return true;
    }

    /** Whether the start of the try at hand is the job's. */
    default boolean tellsStart() {
        return true;
    }

    /** Once it has ended, whether it is the one to record and announce the job's end. */
    default boolean tellsEnd() {
        return true;
    }

    /** Once it has ended, whether the job goes on without it. */
    default boolean hasLeftOthers() {
        return false;
    }

    /** A count of the job's committed rows that only grows, given that of this process's. */
    default long committedRows(long own) {
        return own;
    }
}
