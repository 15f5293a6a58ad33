package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Position;

/** Keeps the note of how far one process's tables are safe. One thread at a time uses it. */
public interface Tracker {
    /** The key of the next note. */
    Note.Key next();

    /**
     * Puts that note in the place of the one before.
     *
     * @param read no backlog has got a change from beyond it in this try
     */
    Edit edit(Position safe, Position read);

    /** The edit has been written. */
    void written(Position safe);

    /** Whether others wait for it to record this position, whatever its own tables have had. */
    default boolean isAwaited(Position safe, Position recorded) {
        return false;
    }

    /**
     * Lets the source discard what has become safe since, without this process's doing. Called after each checkpoint.
     *
     * @return the number of its latest note that can no longer be lost
     */
    long follow() throws Fault.Shared;
}
