package dev.bulkhead.engine.letters;

/** What a copy gives up, once a row has been refused where it could not be singled out. */
enum Care {
    /** Rows travel as text, and every batch can be undone. */
    EACH_BATCH,
    /** Constraints do not wait for the commit. */
    NOTHING_DEFERRED,
    /** One transaction takes all rows, straight into a table that has its keys and constraints. */
    ONE_PIECE
}
