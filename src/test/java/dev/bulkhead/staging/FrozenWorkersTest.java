package dev.bulkhead.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.storage.StoredFile;
import dev.bulkhead.testing.JobProcess;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestFiles;
import dev.bulkhead.testing.Traffic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real processes stream into one bucket, and are frozen and killed at whatever step they have reached. */
@Tag("soak")
class FrozenWorkersTest {

    private static final int TABLES = 8;

    private final TestDatabase source = PostgresServer.shared().database();
    private final TestFiles out = TestFiles.onS3();
    private final List<JobProcess> workers = new ArrayList<>();

    /** Files come twice a second for each table. Reading all at each look would take ever longer, while more of them come. */
    private final Map<StoredFile, String> texts = new ConcurrentHashMap<>();

    @TempDir
    Path folder;

    @AfterEach
    void kill() {
        workers.forEach(JobProcess::close);
    }

    private String settings() {
        TestDatabase state = PostgresServer.shared().database();
        KafkaServer kafka = KafkaServer.shared();
        return """
                name: %s
                mode: streaming
                parallelism: 2
                source: {url: '%s', user: %s}
                state: {url: '%s', user: %s}
                cluster: {brokers: '%s', partitions: 6, session_timeout: 4s, min_workers: 3}
                checkpoint.interval: 300ms
                job.retry: {interval: 200ms, times: 30}
                sink: {type: file, path: '%s', roll.interval: 500ms}
                """.formatted(
                                kafka.newName(),
                                source.url(),
                                source.user(),
                                state.url(),
                                state.user(),
                                kafka.brokers(),
                                out.location())
                + out.settings().entrySet().stream()
                        .map(key -> "sink." + key.getKey() + ": '" + key.getValue() + "'\n")
                        .collect(Collectors.joining());
    }

    private List<Integer> ids(int table) {
        return out.files("public.t" + table).stream()
                .flatMap(file -> texts.computeIfAbsent(file, out::text).lines().skip(1))
                .map(row -> Integer.valueOf(row.substring(0, row.indexOf(','))))
                .sorted()
                .toList();
    }

    private List<Integer> idsAtSource(int table) {
        return source.rows("SELECT id FROM t" + table + " ORDER BY id").stream()
                .map(Integer::valueOf)
                .toList();
    }

    /** Returns once the files have all that the source has now. */
    private void awaitFlowing() {
        List<List<Integer>> due =
                IntStream.range(0, TABLES).mapToObj(this::idsAtSource).toList();
        try {
            for (int table = 0; table < TABLES; table++) {
                int each = table;
                Awaitility.await()
                        .atMost(Duration.ofSeconds(Long.getLong("patience", 120)))
                        .pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(300))
                        .until(() -> ids(each).containsAll(due.get(each)));
            }
        } catch (ConditionTimeoutException never) {
            throw new AssertionError(output(), never);
        }
    }

    private String output() {
        return workers.stream().map(JobProcess::output).collect(Collectors.joining());
    }

    @Test
    void eachChangeIsInTheFilesOnce() throws Exception {
        for (int table = 0; table < TABLES; table++) {
            source.execute("CREATE TABLE t" + table + " (id int PRIMARY KEY); INSERT INTO t" + table + " VALUES (0)");
        }
        String settings = settings();
        for (String name : List.of("w1", "w2", "w3")) {
            workers.add(new JobProcess(folder, name, settings + "cluster.worker: " + name + "\n"));
        }
        awaitFlowing();
        try (Traffic unused = new Traffic(
                source, turn -> "INSERT INTO t" + turn % TABLES + " SELECT " + turn + " FROM pg_sleep(0.01)")) {
            for (JobProcess worker : workers) {
                awaitFlowing();
                awaitFlowing();
                worker.signal("STOP");
                awaitFlowing();
                awaitFlowing();
                worker.signal("CONT");
            }
            awaitFlowing();
            workers.get(0).killAndStart();
            awaitFlowing();
            awaitFlowing();
        }
        awaitFlowing();

        for (JobProcess worker : workers) {
            worker.stop();
        }
        texts.clear();
        for (int table = 0; table < TABLES; table++) {
            assertThat(ids(table)).isEqualTo(idsAtSource(table));
        }
        assertThat(output()).doesNotContain("fresh copy");
    }
}
