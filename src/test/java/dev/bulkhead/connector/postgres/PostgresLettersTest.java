package dev.bulkhead.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestLetters;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresLettersTest extends PostgresCase {

    private final TestJob job = job();
    private final TestLetters letters = TestLetters.of(job);

    private void picky(String condition) {
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, note text, CONSTRAINT picky CHECK (" + condition + "))");
    }

    @Test
    void aRowThatSetOutInBinaryIsReadableAndReplayedExactly() {
        String table =
                "CREATE TABLE t (id int PRIMARY KEY, at timestamptz, amount numeric, tags text[], raw bytea, price money, f float8)";
        source.execute(table
                + "; INSERT INTO t VALUES (1, '2024-03-01 12:00:00.5+02', 1.50, '{a,\"b c\"}', '\\x00ff', 3.5, 0.1)");
        sink.execute(table + "; ALTER TABLE t ADD CONSTRAINT picky CHECK (id <> 1)");

        job.succeed();

        assertThat(letters.list().get(0).values())
                .containsExactly("1", "2024-03-01 10:00:00.5+00", "1.50", "{a,\"b c\"}", "\\x00ff", "3.50", "0.1");
        sink.execute("ALTER TABLE t DROP CONSTRAINT picky");
        letters.replay();
        assertSameRows("t");
    }

    @Test
    void limitsHoldOverAllChunks() {
        fill(source, 20_000, "t");
        picky("id % 2000 <> 1");
        job.set("source.chunk_size", "128kB").set("dead_letters.max_rows", "9");

        assertThat(job.failures().get("t").message()).contains("max_rows");
        assertThat(letters.list()).isEmpty();
        JobReport report = job.set("dead_letters.max_rows", "10")
                .set("dead_letters.max_ratio", "0.0005")
                .succeed();

        assertThat(List.of(report.rowsWritten(), report.deadLetters())).containsExactly(19_990L, 10L);
        assertThat(letters.list()).hasSize(10);
    }

    @Test
    void manyBadRowsLeaveFewSubtransactions() {
        fill(source, 3000, "t");
        picky("id % 20 <> 0");

        assertThat(job.succeed().deadLetters()).isEqualTo(150);

        assertThat(Integer.parseInt(sink.value("SELECT count(DISTINCT xmin::text) FROM t")))
                .isBetween(2, 64);
        assertThat(sink.value("SELECT count(*) FROM t")).isEqualTo("2850");
    }

    @Test
    void aCleanTableTakesNoSubtransaction() {
        fill(source, 20_000, "t");
        picky("true");

        job.succeed();

        assertThat(sink.value("SELECT count(DISTINCT xmin::text) FROM t")).isEqualTo("1");
    }

    @Test
    void aDeferredConstraintRefusesRowsOnlyIfTheCommitWould() {
        fill(source, 50, "t");
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int UNIQUE DEFERRABLE INITIALLY DEFERRED, note text CHECK (id <> 25))");
        job.succeed();
        source.execute("UPDATE t SET n = 51 - n WHERE id IN (1, 50)");
        job.succeed();
        assertThat(letters.ids()).containsExactly(25);

        source.execute("INSERT INTO t VALUES (60, 7, 'twin')");
        job.succeed();

        assertThat(letters.ids()).containsExactly(25, 60);
        assertThat(letters.replay()).containsExactly("LEFT", "LEFT");
        assertSame("SELECT * FROM t WHERE id NOT IN (25, 60) ORDER BY id");
    }

    @Test
    void triggersAndOversizedIndexEntriesRefuseTheirRowsAlone() {
        fill(source, 9, "t");
        source.execute(
                "UPDATE t SET note = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g) WHERE id = 8");
        picky("true");
        sink.execute("""
                CREATE INDEX ON t (note);
                CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  IF new.id = 2 THEN RAISE 'not two'; ELSIF new.id = 5 THEN RAISE 'not five' USING ERRCODE = 'ZZ005'; END IF;
                  RETURN new; END $$;
                CREATE TRIGGER guard AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION guard()""");

        job.succeed();

        assertThat(letters.list())
                .extracting(seen ->
                        seen.values().get(0) + " " + seen.letter().reason().sqlState())
                .containsExactly("2 P0001", "5 ZZ005", "8 54000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"32MB", "16kB"})
    void aRowThatBreaksTheKeysOfACreatedTableBecomesALetter(String chunkSize) {
        source.execute("""
                CREATE TABLE t (id text PRIMARY KEY, code text UNIQUE, n serial CHECK (n > 0));
                INSERT INTO t SELECT g, g FROM generate_series(1, 2000) g;
                INSERT INTO t VALUES ('007', '9007'), ('9008', '008'); ANALYZE t""");

        job.set("source.tables", "[{name: t, column_types: {id: int, code: int}}]")
                .set("source.chunk_size", chunkSize)
                .succeed();

        assertThat(letters.list()).extracting(seen -> seen.values().get(0)).containsExactly("007", "9008");
        assertThat(sink.value("SELECT count(*) FROM t")).isEqualTo("2000");
        assertSame("SELECT conname FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1");
        assertSame("SELECT indexname FROM pg_indexes WHERE tablename = 't' ORDER BY 1");
    }

    @ParameterizedTest
    @CsvSource({"SQL_ASCII, c3a9", "WIN1252, e9"})
    void bytesThatAreNoCharactersCostTheirRowAlone(String encoding, String accent) {
        String name = source.name() + "_odd";
        source.execute("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING '" + encoding + "' LOCALE 'C'");
        TestDatabase odd = PostgresServer.shared().database(name);
        odd.execute("CREATE TABLE t (id int PRIMARY KEY, word text); INSERT INTO t VALUES (1, convert_from('\\x"
                + accent + "', '" + encoding + "')), (2, convert_from('\\x6181', '" + encoding + "')), (3, 'plain')");
        TestLetters own = TestLetters.of(TestJob.between(odd, sink));

        own.job().succeed();

        assertThat(sink.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|é", "3|plain");
        assertThat(own.list().get(0).message()).startsWith("column word of the row with id=2: ");
        assertThat(own.list().get(0).row()).hasValue(new RowValues(List.of("2", "a\uFFFD"), Set.of(1)));
        odd.execute("UPDATE t SET word = 'a' WHERE id = 2");
        assertThat(own.replay()).containsExactly("WRITTEN");
    }

    @Test
    void aReadErrorThatNamesNoRowFailsTheTable() {
        fill(source, 9, "t");

        TableFailure failure = job.set("source.tables", "[{name: t, where: 1 / (id - 5) < 9}]")
                .failures()
                .get("t");

        assertThat(failure.message()).contains("no row can be set aside", "division by zero");
        assertThat(failure.sqlState()).isEqualTo("22012");
    }

    @Test
    void wideningAColumnDoesNotPassForANewerVersionAndSequencesFollowTheReplay() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, amount numeric); INSERT INTO t VALUES (1, 1.2345), (2, 2), (90, 0.001)");
        sink.execute("CREATE TABLE t (id serial PRIMARY KEY, amount numeric(5, 2)); INSERT INTO t VALUES (1, 1.2)");
        job.succeed();
        sink.execute("ALTER TABLE t ALTER amount TYPE numeric(9, 4)");

        assertThat(letters.replay()).containsExactly("WRITTEN", "WRITTEN");

        assertThat(sink.rows("SELECT amount FROM t ORDER BY id")).containsExactly("1.2345", "2.0000", "0.0010");
        assertThat(sink.value("SELECT nextval('t_id_seq')")).isEqualTo("91");
    }

    @Test
    void aChangeThatIsUnderWayDuringAReplayIsNotOverwritten() throws SQLException {
        fill(source, 1, "t");
        picky("n <> 1");
        sink.execute("INSERT INTO t VALUES (1, 0, 'old')");
        job.succeed();
        source.execute("UPDATE t SET n = 2");

        try (Connection application = sink.connect()) {
            application.setAutoCommit(false);
            Sql.execute(application, "UPDATE t SET note = 'app'");
            assertThat(letters.replay())
                    .singleElement()
                    .asString()
                    .startsWith("LEFT")
                    .contains("lock");
            application.commit();
        }

        assertThat(letters.replay()).containsExactly("SUPERSEDED");
        assertThat(sink.rows("SELECT * FROM t")).containsExactly("1|0|app");
    }

    @Test
    void aReplayRunsNeitherSaveModesNorTheUsersSql() {
        fill(source, 3, "t", "u");
        picky("id <> 2");
        sink.execute("CREATE TABLE u (id int PRIMARY KEY, n int, note text CONSTRAINT picky CHECK (id <> 2))");
        job.set("sink.data_save_mode", "CUSTOM_PROCESSING")
                .text("sink.custom_sql", "TRUNCATE t")
                .set("source.tables", "[t, {name: u, sink.data_save_mode: DROP_DATA}]")
                .succeed();
        sink.execute("ALTER TABLE t DROP CONSTRAINT picky; ALTER TABLE u DROP CONSTRAINT picky");

        letters.replay();

        assertMirrored();
    }

    @Test
    void withoutAJournalTheStateStoreKeepsTheLettersUntilThereIsOne() {
        fill(source, 9, "t", "u");
        picky("id NOT IN (2, 3)");
        String role = "guest_" + sink.name();
        sink.execute("CREATE ROLE " + role + " LOGIN; GRANT ALL ON t TO " + role);
        TestDatabase state = PostgresServer.shared().database();
        job.text("sink.user", role)
                .set("source.tables", "[t]")
                .text("state.url", state.url())
                .text("state.user", state.user());

        job.succeed();
        job.succeed();
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("no journal"));
        assertThat(letters.ids()).containsExactly(2, 3);
        source.execute("UPDATE t SET n = -1; DELETE FROM t WHERE id = 3");
        assertThat(letters.replay()).containsExactly("LEFT", "GONE");

        job.text("sink.user", sink.user()).set("source.tables", "[u]").succeed();

        assertThat(new TestLetters(job.elsewhere()
                                .text(
                                        "state.url",
                                        PostgresServer.shared().database().url()))
                        .ids())
                .containsExactly(2);
    }

    @Test
    void aWarningWithholdsTheKeyThatBreaksAForeignKey() {
        source.execute("""
                CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent);
                INSERT INTO parent VALUES (1), (987654); INSERT INTO child VALUES (1, 987654)""");
        sink.execute("CREATE TABLE parent (id int PRIMARY KEY CHECK (id < 9))");

        job.set("dead_letters.include_data", "false").succeed();

        assertThat(job.warnings())
                .anyMatch(warning -> warning.contains("NOT VALID"))
                .noneMatch(warning -> warning.contains("987654"));
        assertThat(letters.list().get(0).message()).contains("parent_id_check", "23514");
    }
}
