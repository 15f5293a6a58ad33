package dev.bulkhead.cli;

import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A job of two tables in a file, for the commands that deal with its state. */
abstract class StateCase {
    final TestDatabase source = TestDatabase.h2();

    @TempDir
    Path folder;

    Path state;

    @BeforeEach
    void twoTables() {
        state = folder.resolve("state");
        source.execute(
                "CREATE TABLE fine (id int PRIMARY KEY) AS VALUES 1, 2; CREATE TABLE wide (id int PRIMARY KEY, n int)");
    }

    Path job(TestDatabase sink, String more) throws IOException {
        return Files.writeString(
                folder.resolve("shop.yaml"), """
                state.dir: %s
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: sa}
                sink: {url: '%s', user: %s}
                %s
                """.formatted(state, source.url(), sink.url(), sink.user(), more));
    }

    static String storeAt(TestDatabase server) {
        return "state: {url: '" + server.url() + "', user: admin}";
    }
}
