package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.plugin.Warnings;

/** What the loads of one sink share. */
record Workshop(ConnectionPool pool, SinkDialect dialect, SqlJournal journal, Leftovers leftovers, Warnings warnings) {
    static Workshop of(ConnectionPool pool, SinkDialect dialect, Warnings warnings) {
        SqlJournal journal = new SqlJournal(pool, dialect);
        return new Workshop(pool, dialect, journal, new Leftovers(pool, dialect, journal), warnings);
    }
}
