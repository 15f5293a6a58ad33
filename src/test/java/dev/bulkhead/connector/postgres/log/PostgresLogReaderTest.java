package dev.bulkhead.connector.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.postgres.wal.Seam;
import dev.bulkhead.connector.postgres.wal.Slot;
import dev.bulkhead.connector.postgres.wal.Timeline;
import dev.bulkhead.connector.postgres.wal.Visibility;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.testing.PostgresServer;
import java.sql.Connection;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresLogReaderTest extends LogCase {
    /** Longer than an impatient reader waits. */
    private static final Duration WHILE = Duration.ofSeconds(4);

    @BeforeEach
    void createTable() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        tap.select("t");
    }

    @Test
    void aLaterProcessTakesOverAndGoesOnFromItsPositionWhateverWasConfirmed() throws Exception {
        tap.start();
        source.execute("INSERT INTO t VALUES (1)");
        Position middle = tap.catchUp();
        source.execute("INSERT INTO t VALUES (2)");
        Position end = tap.catchUp();
        String second = tap.events.stream().toList().get(1).transaction();

        try (LogTap later = new LogTap(source).select("t").resume(middle, end)) {
            assertThat(tap.failure()).isNotNull().isNotInstanceOf(PositionLostException.class);
            later.catchUp();
            assertThat(later.events).extracting(LogTap.Event::transaction).containsExactly(second);
            assertThat(middle.holds(second)).isFalse();
            assertThat(end.holds(second)).isTrue();
        }
        assertThat(confirmed()).isEqualTo(WalPosition.of(middle).lsn());
    }

    @Test
    void thePositionMovesWhileTheTablesAreIdleUntilTheSlotKeepsLittle() throws Exception {
        WalPosition start = WalPosition.of(tap.start().position);
        source.execute("CREATE TABLE other AS SELECT repeat('x', 1000) FROM generate_series(1, 20000)");

        WalPosition passed = WalPosition.of(tap.catchUp());
        assertThat(passed.isFarFrom(start)).isTrue();
        assertThat(tap.events).isEmpty();
        soon().until(() -> tap.current);

        WalPosition recorded = new WalPosition(passed.timeline(), passed.lsn() - 1, start.seen() - 5_000_000, 0);
        assertThat(passed.isFarFrom(recorded)).isTrue();
        soon().pollInterval(Duration.ofMillis(300)).until(() -> {
            admin.execute("CHECKPOINT");
            tap.reader.confirm(tap.position);
            return !WalPosition.of(tap.position).overdue();
        });
        assertThat(confirmed()).isGreaterThanOrEqualTo(passed.lsn());
    }

    @Test
    void aCommitTimeFromAnotherServerIsNoSignOfARewind() throws Exception {
        tap.start();
        admin.execute("""
                SELECT pg_replication_origin_create('%1$s'); SELECT pg_replication_origin_session_setup('%1$s');
                SELECT pg_replication_origin_xact_setup('1/1', now() + interval '1 hour'); INSERT INTO t VALUES (1)""".formatted(name));
        Position after = tap.catchUp();
        assertThat(tap.steps("t")).containsExactly("INSERT 1");

        try (LogTap later = new LogTap(source).select("t").resume(after)) {
            assertThat(later.steps("t")).isEmpty();
        }
    }

    @Test
    void aSlotOrPublicationThatIsGoneOrWasMadeAnewLosesThePosition() throws Exception {
        Position start = tap.begin();

        source.execute("DROP PUBLICATION " + name);
        assertThatThrownBy(() -> tap.resume(start))
                .isInstanceOf(PositionLostException.class)
                .hasMessageContaining("publication");
        tap.log.drop();
        assertThatThrownBy(() -> tap.resume(start))
                .isInstanceOf(PositionLostException.class)
                .hasMessageContaining("is gone");
        tap.begin();
        assertThatThrownBy(() -> tap.resume(start))
                .isInstanceOf(PositionLostException.class)
                .hasMessageContaining("moved on");
    }

    @Test
    void aJobStartsAtAPlaceThatTheSlotHasKept() throws Exception {
        tap.begin();
        source.execute("INSERT INTO t VALUES (1)");
        String place = source.value("SELECT pg_current_wal_lsn()");
        source.execute("INSERT INTO t VALUES (2)");

        for (String unusable : Set.of("0/1", "FFFF/0", "yesterday")) {
            assertThatThrownBy(() -> tap.log.begin(Optional.of(unusable), () -> false))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(unusable);
        }
        assertThat(tap.read(tap.log.begin(Optional.of(place), () -> false)).steps("t"))
                .containsExactly("INSERT 2");
    }

    @Test
    void anOpenTransactionThatKeepsTheSlotFromStartingIsNamed() throws Exception {
        try (Connection session = open(source, "INSERT INTO t VALUES (1)")) {
            tap.publish();
            assertThatThrownBy(() -> tap.log.begin(Optional.empty(), () -> !tap.warnings.isEmpty()))
                    .isInstanceOf(InterruptedException.class);
            assertThat(tap.warnings).singleElement().asString().containsPattern("transaction \\d+ of process \\d+");
            soon().until(() -> source.rows("SELECT 1 FROM pg_replication_slots WHERE slot_name = '" + name + "'")
                    .isEmpty());
            session.commit();
        }
    }

    @Test
    void anotherJobOfTheSameNameTakesNothingAway() throws Exception {
        tap.start();

        try (LogTap namesake = new LogTap(source, source.name(), "elsewhere");
                LogTap neighbour = new LogTap(PostgresServer.shared().database(), source.name(), "state")) {
            assertThatThrownBy(namesake::publish).hasMessageContaining("in use");
            assertThat(neighbour.obstacles())
                    .singleElement()
                    .asString()
                    .contains("belongs to the database " + source.name());
            assertThat(neighbour.log.drop()).isEmpty();
        }

        source.execute("INSERT INTO t VALUES (1)");
        assertThat(tap.steps("t")).containsExactly("INSERT 1");
    }

    @Test
    void aSlowHandlerKeepsItsConnection() throws Exception {
        try (LogTap slow = LogTap.impatient(source).select("t").start()) {
            slow.obstruction = new CountDownLatch(1);
            source.execute("INSERT INTO t VALUES (1)");
            String replied =
                    "SELECT reply_time FROM pg_stat_replication JOIN pg_replication_slots ON pid = active_pid WHERE slot_name = '"
                            + name + "'";
            Set<String> replies = new HashSet<>();
            soon().pollInterval(Duration.ofMillis(200))
                    .until(() -> replies.add(admin.value(replied)) && replies.size() > 3);

            slow.obstruction.countDown();

            assertThat(slow.steps("t")).containsExactly("INSERT 1");
        }
    }

    @Test
    void aServerThatIsTooBusyToAnswerFailsAReaderThatHasCaughtUpAndIsWaitedForByTheNext() throws Exception {
        try (LogTap first = LogTap.impatient(source).select("t").start();
                LogTap next = LogTap.impatient(source).select("t")) {
            soon().until(() -> first.current);
            next.log.resume(first.position, List.of());
            next.publish();
            try (Connection early = open(source, "INSERT INTO t VALUES (1)");
                    Connection catalog = open(admin, "LOCK pg_publication_namespace")) {
                early.commit();
                assertThat(first.failure()).hasMessageContaining("silent");
                next.read(first.position);
                soon().during(WHILE).until(() -> !next.reading.isDone() && next.events.isEmpty());
                catalog.rollback();
            }
            assertThat(next.steps("t")).containsExactly("INSERT 1");
        }
    }

    @Test
    void positionsAreReadAsTheyWereWritten() {
        Random random = new Random(5);
        for (int turn = 0; turn < 500; turn++) {
            long lsn = random.nextLong() >>> (2 + random.nextInt(60));
            int xid = random.nextInt();
            WalPosition position = new WalPosition(
                    new Timeline(Long.toUnsignedString(random.nextLong()), random.nextInt(99), lsn / 3),
                    lsn + 1,
                    random.nextLong(),
                    lsn);
            Seam seam = new Seam(position, new Visibility(xid + 2, Set.of(xid + 1, xid - 7)));

            assertThat(WalPosition.parse(position.text())).isEqualTo(position);
            assertThat(WalPosition.parse(seam.text())).isEqualTo(seam);
            assertThat(seam.holds(WalPosition.transaction(lsn, xid))).isTrue();
            assertThat(seam.holds(WalPosition.transaction(lsn, xid + 1))).isFalse();
            assertThat(seam.holds(WalPosition.transaction(lsn, xid + 2))).isFalse();
            assertThat(seam.holds(WalPosition.transaction(lsn + 1, xid))).isFalse();
        }
    }

    @Test
    void anyJobsNameGivesASlotsName() {
        assertThat(Slot.nameFor("shop_2")).isEqualTo("bulkhead_shop_2");
        assertThat(Set.of(Slot.nameFor("my-shop"), Slot.nameFor("MY shop'"), Slot.nameFor("I".repeat(99))))
                .allMatch(slot -> slot.matches("bulkhead_[a-z0-9_]{1,54}"));
    }

    private long confirmed() {
        return WalPosition.lsn(
                source.value("SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = '" + name + "'"));
    }
}
