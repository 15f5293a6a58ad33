package dev.bulkhead.plugin;

import dev.bulkhead.model.TablePath;

/** Tells the user of something that does not fail a table. Any thread may call it; a repeated warning is shown once. */
public interface Warnings {

    void warn(String message);

    /** Tables that get the same message are listed together, so it should not name the table. */
    void warn(TablePath table, String message);

    /** What a warning may say of a server's message that could quote a row. */
    default String quote(String serversMessage) {
        return serversMessage;
    }
}
