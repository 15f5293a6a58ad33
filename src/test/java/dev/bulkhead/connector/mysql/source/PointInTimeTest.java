package dev.bulkhead.connector.mysql.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.OpenSource;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PointInTimeTest {
    private final TestDatabase database = MariaDbServer.shared().database();

    @BeforeEach
    void createTables() {
        createTables(database);
    }

    private static void createTables(TestDatabase in) {
        in.execute("CREATE TABLE a (id int PRIMARY KEY, v int); CREATE TABLE b LIKE a;"
                + " INSERT INTO a VALUES (1, 0); INSERT INTO b VALUES (1, 0)");
    }

    @Test
    void readersAgreeUnderALockWhileOthersWrite() throws Exception {
        assertReadersAgree(database, Fixtures.userWith(database, "SELECT, LOCK TABLES ON DB.*"));
    }

    @Test
    void theBinaryLogProvesAgreementForAUserWhoMayNotLock() throws Exception {
        try (MariaDbServer logging = MariaDbServer.start("read-only")) {
            TestDatabase logged = logging.database();
            createTables(logged);
            try (OpenSource source = new OpenSource(Fixtures.userWith(logged, "SELECT ON DB.*"), 3, "a", "b")) {
                assertThat(source.rows("a")).containsExactly("1|0");
                assertThat(source.warnings()).isEmpty();
            }
            assertReadersAgree(logged, logged);
        }
    }

    private static void assertReadersAgree(TestDatabase written, TestDatabase read) throws Exception {
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<?> writer = CompletableFuture.runAsync(() -> {
            try (Connection connection = written.connect()) {
                while (writing.get()) {
                    Sql.execute(connection, "UPDATE a, b SET a.v = a.v + 1, b.v = b.v + 1");
                }
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        });
        try {
            await().until(() -> !written.value("SELECT v FROM a").equals("0"));
            for (int round = 0; round < 5; round++) {
                try (OpenSource source = new OpenSource(read, 2, "a", "b");
                        TableReader first = source.open("a")) {
                    assertThat(source.rows("b")).isEqualTo(OpenSource.rows(first, Chunk.WHOLE));
                    assertThat(source.warnings()).isEmpty();
                }
            }
        } finally {
            writing.set(false);
            writer.get();
        }
    }

    @Test
    void aUserWhoCanProveNothingIsWarned() throws Exception {
        try (MariaDbServer unlogged = MariaDbServer.start("skip-log-bin")) {
            TestDatabase plain = unlogged.database();
            createTables(plain);
            try (OpenSource source = new OpenSource(Fixtures.userWith(plain, "SELECT ON DB.*"), 2, "a", "b")) {
                assertThat(source.rows("a")).containsExactly("1|0");
                assertThat(source.warnings()).singleElement().asString().contains("LOCK TABLES");
            }
        }
    }

    @Test
    void aLockedTableIsBlockedAndCostsTheOthersNothing() throws Exception {
        try (Connection holder = database.connect()) {
            Sql.execute(holder, "LOCK TABLES a WRITE");
            try (OpenSource source = new OpenSource(database, 2, "a", "b")) {
                assertThatThrownBy(() -> source.open("a"))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                failure -> assertThat(Errors.diagnose(failure).blocked())
                                        .isTrue());
                Sql.execute(holder, "UPDATE a SET v = 5; UNLOCK TABLES");
                assertThat(source.rows("a")).containsExactly("1|0");
                assertThat(source.warnings()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            ALTER TABLE a MODIFY v varchar(5); UPDATE a SET v = 'new' => 1|new
            TRUNCATE a; INSERT INTO a VALUES (2, 2) => 2|2
            ALTER TABLE a ADD w int DEFAULT 7 => 1|0|7
            DROP TABLE a; CREATE TABLE a (id int, v int); INSERT INTO a VALUES (3, 3) => 3|3
            """)
    void aTableThatChangedIsReadAsItIsNowWithAWarning(String change, String row) throws Exception {
        try (OpenSource source = new OpenSource(database, 1, "a", "b")) {
            database.execute(change + "; UPDATE b SET v = 9");
            assertThat(source.rows("a")).containsExactly(row);
            assertThat(source.rows("b")).containsExactly("1|0");
            assertThat(source.warnings()).singleElement().asString().startsWith("a: Altered");
        }
    }

    @Test
    void aTableThatWasReadCanBeAlteredAtOnce() throws Exception {
        try (OpenSource source = new OpenSource(database, 1, "a", "b")) {
            source.rows("a");
            database.execute("SET lock_wait_timeout = 1; DROP TABLE a");
            assertThat(source.rows("b")).containsExactly("1|0");
        }
    }

    @Test
    void anAbandonedOrCancelledReadKeepsTheSnapshot() throws Exception {
        database.execute("CREATE TABLE big AS SELECT n, REPEAT('x', 4000) v FROM " + Fixtures.numbers(10_000));
        try (OpenSource source = new OpenSource(database, 1, "a", "big")) {
            database.execute("UPDATE a SET v = 1");
            try (TableReader reader = source.open("big")) {
                OpenSource.start(reader, Chunk.WHOLE);
                assertThat(reader.fill(new Batch())).isTrue();
            }
            try (TableReader reader = source.open("big")) {
                OpenSource.start(reader, Chunk.WHOLE);
                reader.cancel();
                assertThatThrownBy(() -> reader.fill(new Batch())).hasMessageContaining("cancelled");
            }
            try (TableReader idle = source.open("a")) {
                idle.cancel();
            }
            assertThat(source.rows("a")).containsExactly("1|0");
            assertThat(source.warnings()).isEmpty();
        }
    }

    @Test
    void aLostConnectionCostsThePointInTimeAndTheChunksCutInIt() throws Exception {
        TestDatabase reader = Fixtures.userWith(database, "SELECT ON DB.*");
        try (OpenSource source = new OpenSource(reader, 1, "a")) {
            database.rows("SELECT id FROM information_schema.processlist WHERE user = '" + reader.user() + "'")
                    .forEach(id -> database.execute("KILL " + id));
            assertThatThrownBy(() -> source.rows("a"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure ->
                                    assertThat(Errors.diagnose(failure).scope()).isEqualTo(Scope.TRANSIENT));
            source.source().ping();
            assertThatThrownBy(() -> source.rows("a", new Chunk("id > 0", "snapshot")))
                    .isInstanceOf(TableChangedException.class);
            assertThat(source.rows("a")).containsExactly("1|0");
            assertThat(source.warnings()).singleElement().asString().contains("connection was lost");
        }
    }

    @Test
    void anEngineWithoutSnapshotsGetsAWarning() throws Exception {
        database.execute("ALTER TABLE a ENGINE = MyISAM");
        try (OpenSource source = new OpenSource(database, 1, "a")) {
            assertThat(source.rows("a")).containsExactly("1|0");
            assertThat(source.warnings()).singleElement().asString().contains("MyISAM");
        }
    }
}
