package dev.bulkhead.engine.letters;

/** What a replay made of a letter. */
public enum Fate {
    WRITTEN,
    /** The target has a newer version of the row, which stays. The letter goes. */
    SUPERSEDED,
    /** The source no longer has a row with its key. The letter goes. */
    GONE,
    /** The letter stays. */
    LEFT
}
