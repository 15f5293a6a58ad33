package dev.bulkhead.engine.table;

import dev.bulkhead.engine.fault.Tries;

/** A unit of work: the body of an exchange on a table's route. It commits as a whole, so it can be delivered again. */
public record Unit(TableRun table, Step step, Piece piece, Tries tries) {

    public enum Step {
        /** Opens both ends, and copies a small table whole or divides or resumes a large one. */
        START,
        /** Copies one chunk of a large table. */
        CHUNK,
        /** Gives a large table its keys and its place. */
        COMPLETE
    }

    public static Unit of(TableRun table, Step step, Piece piece) {
        return new Unit(table, step, piece, new Tries());
    }
}
