package dev.bulkhead.connector;

import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The systems that the suite runs against. HSQLDB stands for any other driver. */
enum Product {
    POSTGRES,
    MYSQL,
    H2,
    GENERIC;

    /** A fresh, empty database. */
    Site site() {
        return new Site(
                this,
                switch (this) {
                    case POSTGRES -> PostgresServer.shared().database();
                    case MYSQL -> MariaDbServer.shared().database();
                    case H2 -> TestDatabase.h2();
                    case GENERIC -> TestDatabase.hsqldb();
                });
    }

    static Stream<Arguments> pairings() {
        return Arrays.stream(values()).flatMap(from -> Arrays.stream(values()).map(to -> Arguments.of(from, to)));
    }

    String quote(String name) {
        String mark = this == MYSQL ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    String literal(String text) {
        return "'" + (this == MYSQL ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
    }

    String bytes(String hex) {
        return this == POSTGRES ? "'\\x" + hex + "'" : "X'" + hex + "'";
    }
}
