package dev.bulkhead.bench;

import dev.bulkhead.testing.TestDatabase;
import java.net.URI;

/** Where a client finds a database on loopback. */
record Address(Dialect dialect, String user, int port, String database) {

    static Address of(TestDatabase database) {
        int port = URI.create(database.url().substring("jdbc:".length())).getPort();
        return new Address(Dialect.of(database.url()), database.user(), port, database.name());
    }

    Address at(int otherPort) {
        return new Address(dialect, user, otherPort, database);
    }

    String uri() {
        return (dialect == Dialect.POSTGRES ? "postgresql://" : "mysql://") + user + "@" + place();
    }

    String jdbc() {
        return (dialect == Dialect.POSTGRES ? "jdbc:postgresql://" : "jdbc:mariadb://") + place() + "?user=" + user;
    }

    private String place() {
        return "127.0.0.1:" + port + "/" + database;
    }
}
