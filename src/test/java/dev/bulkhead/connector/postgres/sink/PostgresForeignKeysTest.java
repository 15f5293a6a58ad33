package dev.bulkhead.connector.postgres.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresForeignKeysTest extends PostgresCase {

    private static final String CYCLE = """
            CREATE TABLE team (id int PRIMARY KEY, captain int);
            CREATE TABLE player (id int PRIMARY KEY, team int CONSTRAINT plays_for REFERENCES team ON DELETE CASCADE);
            ALTER TABLE team ADD CONSTRAINT led_by FOREIGN KEY (captain) REFERENCES player;
            COMMENT ON CONSTRAINT led_by ON team IS 'the user''s note';
            """;
    private static final String KEYS =
            "SELECT conname, convalidated, obj_description(oid) FROM pg_constraint WHERE contype = 'f' ORDER BY 1";

    private TestDatabase owner;

    @BeforeEach
    void createCycles() {
        owner = ownerOf(sink);
        owner.execute(CYCLE);
        source.execute(
                CYCLE
                        + "WITH teams AS (INSERT INTO team SELECT g, 51 - g FROM generate_series(1, 50) g) INSERT INTO player SELECT g, g FROM generate_series(1, 50) g");
    }

    private TestJob jobAs(String login) {
        return TestJob.between(source, login.equals("owner") ? owner : sink);
    }

    @ParameterizedTest
    @CsvSource({"owner, dropped while", "superuser, replica role"})
    void aCycleLoadsAndKeepsItsKeys(String login, String notice) {
        TestJob job = jobAs(login).set("sink.data_save_mode", "DROP_DATA");
        job.check();
        assertThat(job.warnings()).singleElement().asString().contains(notice, "led_by on public.team");
        job.succeed();
        job.succeed();
        assertMirrored();
        assertSame(KEYS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"owner", "superuser"})
    void aKeyThatNoLongerHoldsIsNotValidAndNothingCascades(String login) {
        jobAs(login).succeed();
        TestJob job = jobAs(login)
                .set("sink.data_save_mode", "DROP_DATA")
                .set("source.tables", "[{name: team, where: 'id < 10'}]");
        job.succeed();
        assertThat(sink.value("SELECT count(*) FROM player")).isEqualTo("50");
        assertThat(sink.rows(KEYS)).containsExactly("led_by|t|the user's note", "plays_for|f|NULL");
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("plays_for on public.player is NOT VALID"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"owner", "superuser"})
    void aKeyThatAFailedTableLeftNotValidIsValidatedOnceItHasArrived(String login) {
        owner.execute("ALTER TABLE team ADD CONSTRAINT closed CHECK (id < 0)");
        TestJob job = jobAs(login);
        assertThat(job.failures()).containsOnlyKeys("team");
        assertThat(sink.rows(KEYS)).contains("plays_for|f|NULL");
        owner.execute("ALTER TABLE team DROP CONSTRAINT closed");

        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);

        assertMirrored();
        assertSame(KEYS);
    }

    @Test
    void aKeyThatTheUserDropsWhileItIsNotValidStaysAway() {
        TestJob job = jobAs("owner").set("source.tables", "[player, {name: team, where: 'id < 10'}]");
        job.succeed();
        owner.execute("ALTER TABLE player DROP CONSTRAINT plays_for");
        job.succeed();
        assertThat(sink.rows(KEYS)).containsExactly("led_by|t|the user's note");
        assertThat(tables(sink)).containsExactly("player", "team");
    }

    @Test
    void theOptionForbidsLifting() {
        Map<String, TableFailure> failures = jobAs("owner")
                .set("sink.lift_foreign_keys", "false")
                .set("sink.data_save_mode", "DROP_DATA")
                .failures();
        assertThat(failures.values()).hasSize(2).allMatch(failure -> failure.phase() == Phase.SAVE_MODE);
        assertSame(KEYS);
    }

    @Test
    void aCanceledRunRestoresThem() throws Exception {
        TestJob job = jobAs("owner").set("source.tables", "[{name: '*', where: 'pg_sleep(600) IS NULL'}]");
        CompletableFuture<JobReport> run = job.start();
        await().until(() -> sink.rows(KEYS).isEmpty());
        job.cancel();
        assertThat(run.get().status()).isEqualTo(JobStatus.CANCELED);
        assertSame(KEYS);
        assertThat(tables(sink)).containsExactly("player", "team");
    }

    @Test
    void theNextRunRestoresWhatACrashLeftLifted() throws SQLException {
        liftAndCrash();
        jobAs("owner").succeed();
        assertMirrored();
        assertSame(KEYS);
    }

    @Test
    void aRecordOfANewerFormatIsRefused() throws SQLException {
        liftAndCrash();
        sink.execute("UPDATE _bulkhead_lifted_keys SET format_version = 2");
        assertThat(jobAs("owner").run().error()).contains("newer Bulkhead");
        assertThat(sink.value("SELECT count(*) FROM _bulkhead_lifted_keys")).isEqualTo("2");
    }

    private void liftAndCrash() throws SQLException {
        try (Connection session = owner.connect()) {
            session.setAutoCommit(false);
            for (Link link : Link.all(session)) {
                LiftedKeys.lift(session, link);
            }
        }
        assertThat(sink.rows(KEYS)).isEmpty();
    }
}
