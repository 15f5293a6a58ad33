package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process that follows a source in a small heap, and is killed. */
class StreamingIT {
    @Tag("soak")
    @Test
    void aTransactionLargerThanTheHeapArrivesOnceAcrossAKill(@TempDir Path folder) throws Exception {
        TestDatabase source = PostgresServer.shared().database();
        TestDatabase sink = PostgresServer.shared().database();
        source.execute("CREATE TABLE t (n int, note text); ALTER TABLE t REPLICA IDENTITY FULL");
        Files.writeString(folder.resolve("huge.yaml"), """
                {mode: streaming, checkpoint.interval: 200ms, source: {url: '%s', user: admin}, sink: {url: '%s', user: admin}}
                """.formatted(source.url(), sink.url()));
        List<String> heap = List.of("-Xmx128m");
        ConditionFactory soon = await().atMost(Duration.ofMinutes(1)).ignoreExceptions();
        try (JarProcess unused = new JarProcess(folder, heap, "run", "huge.yaml")) {
            soon.until(() -> sink.rows("TABLE t").isEmpty());
            source.execute("INSERT INTO t SELECT g, repeat(md5(g::text), 20) FROM generate_series(1, 300000) g");
            soon.until(() -> folder.resolve(".bulkhead/huge/backlog").toFile().list().length > 5);
        }
        try (JarProcess again = new JarProcess(folder, heap, "run", "huge.yaml")) {
            source.execute("INSERT INTO t VALUES (0)");
            soon.until(() -> sink.value("SELECT min(n) FROM t").equals("0"));
            again.terminate();
            assertThat(again.expect(0)).doesNotContain("fresh copy");
        }
        assertThat(sink.value("SELECT count(*), count(DISTINCT n) FROM t")).isEqualTo("300001|300001");
    }
}
