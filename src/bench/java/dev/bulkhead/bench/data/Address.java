package dev.bulkhead.bench.data;

import dev.bulkhead.testing.TestDatabase;
import java.net.URI;

/** Where a client finds a database on loopback. */
public record Address(Dialect dialect, String user, int port, String database) {

    public static Address of(TestDatabase database) {
        int port = URI.create(database.url().substring("jdbc:".length())).getPort();
        return new Address(Dialect.of(database.url()), database.user(), port, database.name());
    }

    public Address at(int otherPort) {
        return new Address(dialect, user, otherPort, database);
    }

    public String uri() {
        return (dialect == Dialect.POSTGRES ? "postgresql://" : "mysql://") + user + "@" + place();
    }

    public String jdbc() {
        return (dialect == Dialect.POSTGRES ? "jdbc:postgresql://" : "jdbc:mariadb://") + place() + "?user=" + user;
    }

    private String place() {
        return "127.0.0.1:" + port + "/" + database;
    }
}
