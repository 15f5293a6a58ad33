package dev.bulkhead.connector.sql;

import dev.bulkhead.plugin.Warnings;

/** What the loads of one sink share. */
record Workshop(ConnectionPool pool, SinkDialect dialect, SqlJournal journal, Leftovers leftovers, Warnings warnings) {
    static Workshop of(ConnectionPool pool, SinkDialect dialect, Warnings warnings) {
        SqlJournal journal = new SqlJournal(pool, dialect);
        return new Workshop(pool, dialect, journal, new Leftovers(pool, dialect, journal), warnings);
    }
}
