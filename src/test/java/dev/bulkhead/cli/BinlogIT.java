package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process that follows a binary log as an ordinary user and in a small heap, and is killed. */
class BinlogIT {
    private static final String SUM = "SELECT count(*), sum(n), sum(length(note)) FROM ";

    @Tag("soak")
    @Test
    void aTransactionLargerThanTheHeapArrivesOnceAcrossAKill(@TempDir Path folder) throws Exception {
        TestDatabase source = MariaDbServer.shared().database();
        TestDatabase sink = MariaDbServer.shared().database();
        source.execute("""
                CREATE TABLE bag (n int, note text); CREATE TABLE keyed (n int PRIMARY KEY, note text);
                INSERT INTO keyed VALUES (1, 'first')""");
        TestDatabase reader = Fixtures.userWith(
                source, "SELECT, LOCK TABLES ON DB.*", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        Files.writeString(folder.resolve("huge.yaml"), """
                {mode: streaming, checkpoint.interval: 200ms, source: {url: '%s', user: %s}, sink: {url: '%s', user: root}}
                """.formatted(source.url(), reader.user(), sink.url()));
        List<String> heap = List.of("-Xmx128m");
        ConditionFactory soon = await().atMost(Duration.ofMinutes(1)).ignoreExceptions();

        try (JarProcess unused = new JarProcess(folder, heap, "run", "huge.yaml")) {
            source.execute("INSERT INTO bag VALUES (0, 'twin'), (0, 'twin')");
            soon.until(() ->
                    sink.rows("SELECT n FROM bag UNION ALL SELECT n FROM keyed").size() == 3);
            source.execute(
                    "BEGIN; DELETE FROM bag LIMIT 1; UPDATE keyed SET n = 2; INSERT INTO bag SELECT n, REPEAT(SHA2(n, 256), 50) FROM "
                            + Fixtures.numbers(50_000) + "; COMMIT");
            soon.until(() -> folder.resolve(".bulkhead/huge/backlog").toFile().list().length > 5);
        }
        try (JarProcess again = new JarProcess(folder, heap, "run", "huge.yaml")) {
            source.execute("INSERT INTO bag VALUES (-1, 'last'); INSERT INTO keyed VALUES (-1, 'last')");
            soon.until(() -> sink.rows("SELECT n FROM bag WHERE n < 0 UNION ALL SELECT n FROM keyed WHERE n < 0")
                            .size()
                    == 2);
            again.terminate();
            assertThat(again.expect(0)).doesNotContain("fresh copy");
        }
        for (String table : List.of("bag", "keyed")) {
            assertThat(sink.value(SUM + table)).isEqualTo(source.value(SUM + table));
        }
    }
}
