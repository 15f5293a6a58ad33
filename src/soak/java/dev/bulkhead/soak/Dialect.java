package dev.bulkhead.soak;

import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.util.Locale;

/** A kind of database server, and the little SQL in which the two differ. */
enum Dialect {
    POSTGRES,
    MYSQL;

    /** Whatever it has acknowledged outlasts a kill of its process. */
    TestServer start() {
        return this == POSTGRES
                ? PostgresServer.start("max_wal_size=128MB")
                : MariaDbServer.start("innodb-flush-log-at-trx-commit=1", "sync-binlog=1", "skip-name-resolve");
    }

    Dialect other() {
        return this == POSTGRES ? MYSQL : POSTGRES;
    }

    String pick(String postgres, String mysql) {
        return this == POSTGRES ? postgres : mysql;
    }

    String quote(String text) {
        return "'" + (this == POSTGRES ? text : text.replace("\\", "\\\\")).replace("'", "''") + "'";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
