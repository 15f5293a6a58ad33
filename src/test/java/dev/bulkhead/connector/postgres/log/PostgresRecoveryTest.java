package dev.bulkhead.connector.postgres.log;

import static dev.bulkhead.connector.postgres.log.LogCase.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.postgres.wal.Recollection;
import dev.bulkhead.connector.postgres.wal.Timeline;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of a position when the source falls silent, restarts, fails over or is restored. */
class PostgresRecoveryTest {
    private static PostgresServer server;

    private final TestDatabase admin = server.database();
    private final TestDatabase source = LogCase.replicator(admin);
    private final LogTap tap = new LogTap(source).select("t");

    @BeforeAll
    static void startServer() {
        server = PostgresServer.startWithTls();
        server.restart("autovacuum=off", "max_prepared_transactions=2");
    }

    @AfterAll
    static void removeServer() {
        server.close();
    }

    @BeforeEach
    void createTable() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
    }

    @AfterEach
    void closeTap() {
        tap.close();
    }

    @Test
    void aReaderLetsItsServerShutDownAndGoesOnAfterARestartOrACrash() throws Exception {
        tap.start();
        Position first = insert(1);

        server.restart();
        assertThat(tap.failure()).isNotNull().isNotInstanceOf(PositionLostException.class);
        Position second;
        try (LogTap later = new LogTap(source).select("t").resume(first)) {
            source.execute("INSERT INTO t VALUES (2)");
            assertThat(later.steps("t")).containsExactly("INSERT 2");
            second = later.position;
            later.reader.confirm(second);
        }
        source.execute("INSERT INTO t VALUES (3)");
        server.crash();
        server.start();

        try (LogTap last = new LogTap(source).select("t").resume(second)) {
            assertThat(last.steps("t")).containsExactly("INSERT 3");
        }
    }

    @Test
    void aSilentLinkFailsTheReaderWhichThenClosesWithoutWaitingAsLongAgain() throws Exception {
        try (TcpProxy proxy = new TcpProxy(server);
                LogTap remote =
                        LogTap.impatient(proxy.through(source)).select("t").start()) {
            remote.catchUp();

            proxy.fallSilent();

            assertThat(remote.failure()).hasMessageContaining("silent for 3 seconds");
            long started = System.nanoTime();
            remote.reader.close();
            assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofMillis(4500));
            proxy.dropConnections();
        }
    }

    @Test
    void anIdleSourceIsNotWrittenTo() throws Exception {
        tap.start();
        insert(1);
        String next = "SELECT pg_snapshot_xmax(pg_current_snapshot())";
        String before = source.value(next);
        Position reached = tap.position;

        soon().pollInterval(Duration.ofMillis(300))
                .during(Duration.ofSeconds(2))
                .until(() -> {
                    tap.log.list();
                    tap.publish();
                    return source.value(next).equals(before) && !tap.position.isFarFrom(reached);
                });
        assertThat(tap.current).isTrue();
    }

    @Test
    void theGateWaitsForATransactionThatIsPreparedMeanwhile() throws Exception {
        source.execute("CREATE TABLE calm (id int PRIMARY KEY)");
        tap.select("calm").start();
        ChangeLog.Gate gate;
        try (Connection early = LogCase.open(source, "INSERT INTO t VALUES (1)")) {
            tap.select("t").publish();
            gate = tap.log.gate(Set.of(LogTap.path("t")));
            Sql.execute(early, "PREPARE TRANSACTION 'p'");
        }
        Map<?, String> waiting = gate.waiting();
        source.execute("COMMIT PREPARED 'p'");

        assertThat(waiting.values()).singleElement().asString().startsWith("the prepared transaction");
        assertThat(gate.waiting()).isEmpty();
    }

    @Test
    void anInvalidatedSlotLosesThePositionAndIsReplacedForAFreshStart() throws Exception {
        Position start = tap.begin();
        admin.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0");
        admin.execute("SELECT pg_reload_conf()");
        soon().until(() -> {
            admin.execute("SELECT pg_switch_wal(); CHECKPOINT");
            return admin.value("SELECT wal_status FROM pg_replication_slots WHERE database = current_database()")
                    .equals("lost");
        });
        admin.execute("ALTER SYSTEM RESET max_slot_wal_keep_size");
        admin.execute("SELECT pg_reload_conf()");

        assertThatThrownBy(() -> tap.resume(start))
                .isInstanceOf(PositionLostException.class)
                .hasMessageContaining("invalidated");
        tap.start();
        insert(1);
        assertThat(tap.steps("t")).containsExactly("INSERT 1");
    }

    @Test
    void aSlotWhoseFilesAreMissingLosesThePositionAndIsReplacedForAFreshStart() throws Exception {
        Position start = tap.begin();
        try (PostgresServer copy = server.replica()) {
            copy.promote();
            copy.stop();
            giveSlot(copy);
            copy.start();
            try (LogTap later = new LogTap(copy.database(source.name())).select("t")) {
                assertThat(later.resume(start).failure())
                        .isInstanceOf(PositionLostException.class)
                        .hasMessageContaining("removed");
                later.reader.close();

                assertThat(later.start().steps("t")).isEmpty();
            }
        }
    }

    @Test
    void anotherServerLosesThePosition() throws Exception {
        Position start = tap.begin();

        try (LogTap other = new LogTap(PostgresServer.shared().database(), source.name(), "state")) {
            other.begin();
            assertThatThrownBy(() -> other.resume(start))
                    .isInstanceOf(PositionLostException.class)
                    .hasMessageContaining("another server");
        }
    }

    @Test
    void aPromotedReplicaGoesOnIfItHasTheSlotAndAllThatWasRead() throws Exception {
        try (PostgresServer replica = server.replica()) {
            tap.start();
            Position shared = insert(1);
            TestDatabase promoted = replica.database(source.name()).as(source.user());
            insert(2);
            replica.catchUpWith(server);
            try (LogTap early = new LogTap(promoted)) {
                assertThat(early.obstacles()).singleElement().asString().contains("standby");
            }
            replica.promote();
            Position beyond = insert(3);
            try (LogTap slotless = new LogTap(promoted)) {
                assertThatThrownBy(() -> slotless.resume(shared))
                        .isInstanceOf(PositionLostException.class)
                        .hasMessageContaining("is gone");
            }
            replica.stop();
            giveSlot(replica);
            replica.start();
            promoted.execute("INSERT INTO t VALUES (4)");

            Position onward;
            try (LogTap later = new LogTap(promoted).select("t")) {
                assertThatThrownBy(() -> later.resume(beyond))
                        .isInstanceOf(PositionLostException.class)
                        .hasMessageContaining("rewound");
                assertThatThrownBy(() -> later.resume(shared, beyond)).isInstanceOf(PositionLostException.class);
                assertThat(later.resume(shared).steps("t")).containsExactly("INSERT 2", "INSERT 4");
                onward = later.position;
            }
            assertThatThrownBy(() -> tap.resume(onward))
                    .isInstanceOf(PositionLostException.class)
                    .hasMessageContaining("timeline 2");
        }
    }

    @Test
    void aServerThatIsRestoredFromItsFilesIsFoundOutEvenOnceItsLogIsLonger() throws Exception {
        try (PostgresServer copy = server.replica()) {
            Position start = tap.start().position;
            copy.catchUpWith(server);
            copy.stop();
            Files.delete(copy.folder().resolve("data/standby.signal"));
            giveSlot(copy);
            source.execute("CREATE TABLE ballast AS SELECT generate_series(1, 5000)");
            Position lost = insert(1);
            copy.start();
            TestDatabase restored = copy.database(source.name()).as(source.user());
            try (LogTap shorter = new LogTap(restored).select("t")) {
                assertThatThrownBy(() -> shorter.resume(lost))
                        .isInstanceOf(PositionLostException.class)
                        .hasMessageContaining("rewound");
            }
            restored.execute("CREATE TABLE other AS SELECT generate_series(1, 20000)");
            restored.execute("INSERT INTO t VALUES (2)");

            for (Position from : List.of(lost, start)) {
                try (LogTap longer = new LogTap(restored).select("t").resume(from, lost)) {
                    assertThat(longer.failure())
                            .isInstanceOf(PositionLostException.class)
                            .hasMessageContaining("rewound");
                    assertThat(longer.events).isEmpty();
                }
            }
        }
    }

    @Test
    void aCommitThatIsYoungerThanAPositionBehindItGivesARestoredServerAway() throws Exception {
        Timeline timeline = new Timeline("1", 1, 0);
        Recollection recollection = new Recollection(
                List.of(new WalPosition(timeline, 300, 30, 0), new WalPosition(timeline, 200, 20, 150)), 100);

        recollection.meet(150, 20);
        recollection.meet(200, 30);

        assertThatThrownBy(() -> recollection.meet(250, 31)).isInstanceOf(PositionLostException.class);
    }

    private Position insert(int id) throws Exception {
        source.execute("INSERT INTO t VALUES (" + id + ")");
        return tap.catchUp();
    }

    /** Copies the job's slot to a stopped server, as tools for failover do. */
    private void giveSlot(PostgresServer other) throws IOException {
        Path slot = server.folder().resolve("data/pg_replslot/bulkhead_" + source.name());
        for (Path file : List.of(slot, slot.resolve("state"))) {
            Files.copy(
                    file, other.folder().resolve(server.folder().relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
        }
    }
}
