package dev.bulkhead.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A copy knows which transactions it has, while others commit. */
class LogSeamsTest {

    private static final String REPLICATION = "REPLICATION SLAVE, REPLICATION CLIENT ON *.*";

    private final AtomicInteger numbers = new AtomicInteger();
    private volatile boolean done;

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.mysql.log.LogPositionsTest#countings")
    void copyAndLogMeetUnderLoad(String counting) throws Exception {
        // The delay keeps transactions logged but invisible, as a slow disk does.
        try (MariaDbServer server = MariaDbServer.start(
                counting, "sync-binlog=1", "max-binlog-size=256K", "loose-binlog-group-commit-sync-delay=3000")) {
            TestDatabase database = server.database();
            database.execute("CREATE TABLE keyed (n int PRIMARY KEY); CREATE TABLE bag (n int)");
            String locks = MariaDbServer.isMySql() ? ", LOCK TABLES" : "";
            TestDatabase reader = Fixtures.userWith(database, "SELECT ON DB.*", REPLICATION);
            TestDatabase locker = Fixtures.userWith(database, "SELECT" + locks + " ON DB.*", REPLICATION);
            List<OpenLog.Copied> keyed = new ArrayList<>();
            List<OpenLog.Copied> bags = new ArrayList<>();
            ExecutorService threads = Executors.newCachedThreadPool();
            try (OpenLog log = OpenLog.following(reader, "keyed", "bag");
                    OpenLog locking = OpenLog.following(locker, "bag");
                    OpenLog root = OpenLog.following(database, "bag")) {
                List<Future<Integer>> writers = IntStream.range(0, 6)
                        .mapToObj(writer -> threads.submit(() -> write(database)))
                        .toList();
                Fixtures.soon().until(() -> numbers.get() > 50);
                for (int round = 0; round < 6; round++) {
                    keyed.add(log.copy("keyed", RowFormat.TEXT));
                    bags.add((round % 2 == 0 ? locking : root).copy("bag", RowFormat.TEXT));
                }
                done = true;
                for (Future<Integer> writer : writers) {
                    assertThat(writer.get()).isPositive();
                }

                List<OpenLog.Entry> entries = log.read();
                for (OpenLog.Copied copy : keyed) {
                    assertThat(new HashSet<>(copy.rows()).containsAll(held(log, "keyed", entries, copy)))
                            .isTrue();
                }
                for (OpenLog.Copied copy : bags) {
                    assertThat(held(log, "bag", entries, copy)).isNotEmpty().isEqualTo(Set.copyOf(copy.rows()));
                }
            } finally {
                done = true;
                threads.shutdown();
            }
        }
    }

    private int write(TestDatabase database) throws SQLException {
        int written = 0;
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (; !done; written++) {
                statement.execute(
                        "BEGIN; INSERT INTO bag VALUES (%1$d); INSERT INTO keyed VALUES (%1$d); DO SLEEP(0.002); COMMIT"
                                .formatted(numbers.incrementAndGet()));
            }
        }
        return written;
    }

    /** The rows that the copy's seam stands for. */
    private static Set<String> held(OpenLog log, String table, List<OpenLog.Entry> entries, OpenLog.Copied copy)
            throws Exception {
        List<OpenLog.Entry> held = entries.stream()
                .filter(entry -> copy.seam().holds(entry.transaction()))
                .toList();
        Set<String> rows = new HashSet<>();
        log.decode(table, held, RowFormat.TEXT).forEach(step -> rows.add(step.substring("INSERT ".length())));
        return rows;
    }

    @Test
    void anOpenTransactionHoldsNoCopyUpAndArrivesByTheLog() throws Exception {
        TestDatabase database = MariaDbServer.shared().database();
        database.execute("CREATE TABLE bag (n int)");
        try (Connection open = database.connect();
                Statement statement = open.createStatement()) {
            statement.execute("BEGIN; INSERT INTO bag VALUES (1)");
            try (OpenLog log = OpenLog.following(database, "bag")) {
                OpenLog.Copied copy = log.copy("bag", RowFormat.TEXT);
                statement.execute("COMMIT");

                assertThat(copy.rows()).isEmpty();
                assertThat(log.read())
                        .singleElement()
                        .matches(entry -> !copy.seam().holds(entry.transaction()));
            }
        }
    }

    @Test
    void aTableWithNeitherKeyNorSnapshotsNeedsALock() throws Exception {
        TestDatabase database = MariaDbServer.shared().database();
        database.execute("CREATE TABLE bag (n int) ENGINE = MyISAM; INSERT INTO bag VALUES (1)");
        TestDatabase reader = Fixtures.userWith(database, "SELECT ON DB.*", REPLICATION);
        try (OpenLog log = OpenLog.following(reader, "bag");
                OpenLog root = OpenLog.following(database, "bag")) {
            assertThat(log.warnings()).singleElement().asString().contains("LOCK TABLES");
            assertThatThrownBy(() -> log.copy("bag", RowFormat.TEXT))
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.hint()).contains("GRANT LOCK TABLES", reader.user()));
            assertThat(root.copy("bag", RowFormat.TEXT).rows()).containsExactly("1");
        }
    }
}
