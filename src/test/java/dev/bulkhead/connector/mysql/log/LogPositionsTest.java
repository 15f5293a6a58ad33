package dev.bulkhead.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A binary log goes on from a position only if nothing is missing. */
class LogPositionsTest {

    private static final String RESET = MariaDbServer.isMySql() ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER";

    /** A setting for each way in which the server may count its transactions. */
    static Stream<String> countings() {
        return MariaDbServer.isMySql() ? Stream.of("gtid-mode=ON", "gtid-mode=OFF") : Stream.of("gtid-domain-id=3");
    }

    private static TestDatabase withTable(MariaDbServer server) {
        TestDatabase database = server.database();
        database.execute("CREATE TABLE t (n int); CREATE TABLE other (n int)");
        return database;
    }

    private static String head(TestDatabase database) {
        String[] status = database.value(MariaDbServer.isMySql() ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .split("\\|", -1);
        return status[0] + ":" + status[1];
    }

    /** MariaDB keeps a file until a checkpoint in a later one. */
    private static void purge(TestDatabase database) {
        String file = head(database).replaceFirst(":.*", "");
        Fixtures.soon().until(() -> {
            database.execute("PURGE BINARY LOGS TO '" + file + "'");
            return database.rows("SHOW BINARY LOGS").size() == 1;
        });
    }

    private static void write(TestDatabase database, int transactions) {
        IntStream.range(0, transactions).forEach(n -> database.execute("INSERT INTO t VALUES (" + n + ")"));
    }

    private static void assertLost(TestDatabase database, Position from, Position... reached) throws Exception {
        try (OpenLog log = new OpenLog(database)) {
            assertThatThrownBy(() -> log.log().resume(from, List.of(reached)))
                    .isInstanceOf(PositionLostException.class);
        }
    }

    private static List<String> stepsFrom(TestDatabase database, Position from) throws Exception {
        try (OpenLog log = OpenLog.following(database, "t")) {
            return log.from(from).steps();
        }
    }

    @Test
    void aJobStartsAtAPositionAsTheServerSpellsIt() throws Exception {
        TestDatabase database = withTable(MariaDbServer.shared());
        try (OpenLog log = OpenLog.following(database, "t")) {
            database.execute("INSERT INTO t VALUES (1)");
            String place = head(database);
            String gtids =
                    database.value("SELECT @@GLOBAL.gtid_" + (MariaDbServer.isMySql() ? "executed" : "binlog_pos"));
            database.execute("INSERT INTO t VALUES (2); FLUSH LOGS; INSERT INTO t VALUES (3)");

            for (String wanted : List.of(place, gtids)) {
                log.from(log.log().begin(Optional.of(wanted), () -> false));
                assertThat(log.steps()).as(wanted).containsExactly("t INSERT 2", "t INSERT 3");
            }
            String file = place.replaceFirst(":.*", "");
            String ahead = gtids.replaceFirst("\\d+$", "999999999");
            for (String wanted :
                    List.of("soon", "0/16B3748", file + ":5", file + ":999999999", "none.000001:4", ahead)) {
                assertThatThrownBy(() -> log.log().begin(Optional.of(wanted), () -> false))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(wanted);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("countings")
    void aPurgedRestoredOrResetLogIsNotReadOn(String counting) throws Exception {
        try (MariaDbServer server = MariaDbServer.start(counting)) {
            TestDatabase database = withTable(server);
            Position idle = outlastPurge(database);
            assertLost(MariaDbServer.shared().database(), idle);

            server.stop();
            shell(server, "cp -a data backup");
            server.start();
            write(database, 2);
            Position ahead;
            try (OpenLog log = OpenLog.following(database, "t")) {
                assertThat(log.from(idle).steps()).hasSize(2);
                ahead = log.position();
            }
            server.crash();
            shell(server, "rm -r data && mv backup data");
            // Files of one name are told apart by the second in which they began.
            long second = Instant.now().getEpochSecond();
            Fixtures.soon().until(() -> Instant.now().getEpochSecond() > second);
            server.start();
            assertLost(database, ahead);
            write(database, 5);
            assertLost(database, ahead);
            assertLost(database, idle, ahead);
            assertThat(stepsFrom(database, idle)).hasSize(5);

            try (OpenLog log = OpenLog.following(database, "t");
                    OpenLog.Reading reading = log.startReading()) {
                database.execute(RESET);
                write(database, 20);
                assertThat(reading.ending(Duration.ofSeconds(20))).isNotNull();
                assertLost(database, log.position());
            }
        }
    }

    private static void shell(MariaDbServer server, String script) throws Exception {
        Process shell = new ProcessBuilder("sh", "-c", script)
                .directory(server.folder().toFile())
                .start();
        assertThat(shell.waitFor()).isZero();
    }

    private static Position outlastPurge(TestDatabase database) throws Exception {
        try (OpenLog log = OpenLog.following(database, "t")) {
            Position first = log.position();
            database.execute("INSERT INTO other VALUES (1)");
            assertThat(log.steps()).isEmpty();
            assertThat(log.position().isFarFrom(first)).isFalse();

            database.execute("FLUSH LOGS; INSERT INTO other VALUES (2)");
            assertThat(log.steps()).isEmpty();
            assertThat(log.position().isFarFrom(first)).isTrue();
            purge(database);

            assertLost(database, first);
            try (OpenLog.Reading late = log.startReading(first)) {
                assertThat(late.ending(Duration.ofSeconds(20))).isInstanceOf(PositionLostException.class);
            }
            return log.position();
        }
    }

    @Test
    void aPromotedReplicaGoesOnIfItHasAllThatTheJobHas() throws Exception {
        try (MariaDbServer primary = MariaDbServer.start("sync-binlog=1");
                MariaDbServer replica = primary.replica()) {
            TestDatabase old = withTable(primary);
            TestDatabase promoted = replica.database(old.name());
            try (OpenLog log = OpenLog.following(old, "t")) {
                old.execute("INSERT INTO t VALUES (1)");
                log.read();
                Position shared = log.position();
                old.execute("INSERT INTO t VALUES (2)");
                replica.catchUpWith(primary);
                replica.promote();
                old.execute("INSERT INTO t VALUES (3)");
                log.read();
                promoted.execute("INSERT INTO t VALUES (4); INSERT INTO t VALUES (5)");

                assertThat(stepsFrom(promoted, shared)).containsExactly("t INSERT 2", "t INSERT 4", "t INSERT 5");
                assertLost(promoted, log.position());
                assertLost(promoted, shared, log.position());
            }
        }
    }

    @Test
    @OnMariaDb("domains, and GTIDs that a session chooses")
    void severalWritersAreReadButAGtidThatComesAgainIsNotTakenForOld() throws Exception {
        try (MariaDbServer server = MariaDbServer.start("sync-binlog=1")) {
            TestDatabase database = withTable(server);
            try (OpenLog log = OpenLog.following(database, "t")) {
                for (int n = 0; n < 24; n++) {
                    database.execute("SET gtid_domain_id = %d, server_id = %d; INSERT INTO t VALUES (%d)"
                            .formatted(n % 3, 50 - n * 7 % 8, n));
                }
                assertThat(log.steps()).hasSize(24);
                assertThat(stepsFrom(database, log.log().now())).isEmpty();

                database.execute("SET gtid_seq_no = 1; INSERT INTO t VALUES (0); INSERT INTO t VALUES (1)");

                try (OpenLog.Reading reading = log.startReading()) {
                    assertThat(reading.ending(Duration.ofSeconds(20))).isInstanceOf(PositionLostException.class);
                }
            }
        }
    }
}
