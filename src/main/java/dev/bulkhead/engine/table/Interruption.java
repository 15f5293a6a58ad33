package dev.bulkhead.engine.table;

/** Why an attempt is stopped from outside. */
enum Interruption {
    /** Its table or the job has ended. */
    ABANDON,
    /** Others need its worker. */
    POSTPONE,
    /** It has made no progress within the checkpoint timeout. */
    OVERDUE
}
