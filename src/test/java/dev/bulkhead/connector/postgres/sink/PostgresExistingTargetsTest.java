package dev.bulkhead.connector.postgres.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresExistingTargetsTest extends PostgresCase {
    @Test
    void shardsThatShareIdsAreKeptApartByTheTargetsWiderKey() {
        source.execute("""
                CREATE TABLE east (id int PRIMARY KEY, region text); INSERT INTO east VALUES (1, 'e'), (2, 'e');
                CREATE TABLE west (id int PRIMARY KEY, region text); INSERT INTO west VALUES (1, 'w')""");
        sink.execute("CREATE TABLE sales (id int, region text, PRIMARY KEY (region, id))");

        job().text("sink.table", "sales").set("parallelism", "1").succeed();

        assertThat(sink.rows("SELECT region || id FROM sales")).containsExactlyInAnyOrder("e1", "e2", "w1");
    }

    @Test
    void rowsThatDifferInAKeyColumnWhichTheSourceLacksAreNotOverwritten() {
        fill(source, 1, "t");
        sink.execute("""
                CREATE TABLE t (tenant text DEFAULT 'ours', id int, n int, note text, PRIMARY KEY (tenant, id));
                INSERT INTO t VALUES ('theirs', 1, 0, 'kept')""");

        assertThat(job().failures().get("t").message()).contains("tenant");

        assertThat(sink.rows("SELECT note FROM t")).containsExactly("kept");
    }

    @Test
    void aNewMergedTargetWarnsThatEqualKeysMeet() {
        fill(source, 2, "a", "b");
        TestJob job = job().text("sink.table", "both");

        job.succeed();

        assertThat(job.warnings()).anyMatch(warning -> warning.contains("same key"));
    }

    @Test
    void theRowsOfAnHeirAreNotItsParents() {
        String tables = "CREATE TABLE log (line text); CREATE TABLE old_log () INHERITS (log);";
        source.execute(tables + "INSERT INTO log VALUES ('new')");
        sink.execute(tables + "INSERT INTO old_log VALUES ('old')");

        job().set("source.tables", "[log]").succeed();

        assertThat(sink.rows("TABLE log")).containsExactlyInAnyOrder("new", "old");
    }

    @Test
    void oneRowIsReadToSeeThatATargetHasSome() {
        fill(source, 1, "t");
        sink.execute("CREATE TABLE t AS SELECT g AS id, 0 AS n, '' AS note FROM generate_series(1, 5000) g");

        assertThat(job().set("sink.data_save_mode", "ERROR_WHEN_DATA_EXISTS").failures())
                .containsOnlyKeys("t");

        String read = "SELECT pg_stat_get_tuples_returned('t'::regclass)";
        assertThat(await().until(() -> sink.value(read), count -> !count.equals("0")))
                .isEqualTo("1");
    }

    @Test
    void aForeignTableIsAnotherKindOfObject() {
        fill(source, 1, "t");
        sink.execute("""
                CREATE FOREIGN DATA WRAPPER idle; CREATE SERVER nowhere FOREIGN DATA WRAPPER idle;
                CREATE FOREIGN TABLE t (id int, n int, note text) SERVER nowhere""");

        TableFailure failure = job().failures().get("t");

        assertThat(failure.phase()).isEqualTo(Phase.SAVE_MODE);
        assertThat(failure.message()).contains("held by a foreign table");
    }

    @Test
    void aLockedChildDoesNotHoldUpAParentThatOnlyGainsRows() throws SQLException {
        fill(source, 3, "parent", "child");
        TestDatabase owner = ownerOf(sink);
        fill(owner, 0, "parent", "child");
        owner.execute("ALTER TABLE child ADD FOREIGN KEY (n) REFERENCES parent");

        try (Connection unused = lock(sink, "child")) {
            assertThat(TestJob.between(source, owner)
                            .set("multi_table.lock_timeout", "1s")
                            .failures())
                    .containsOnlyKeys("child");
        }

        assertSameRows("parent");
    }

    @Test
    void aCustomDeleteNeverCascadesIntoATableThatHasArrived() {
        fill(source, 3, "parent", "child");
        fill(sink, 3, "parent", "child");
        sink.execute("ALTER TABLE child ADD FOREIGN KEY (n) REFERENCES parent ON DELETE CASCADE");

        Map<String, TableFailure> failures = TestJob.between(source, grantee("SELECT, INSERT, UPDATE, DELETE"))
                .set("parallelism", "1")
                .set("sink.data_save_mode", "CUSTOM_PROCESSING")
                .text("sink.custom_sql", "DELETE FROM ${table}")
                .failures();

        assertSameRows("child");
        assertThat(failures).containsOnlyKeys("parent");
    }

    @Test
    void aCustomTruncateSparesATableThatHasArrived() {
        fill(source, 3, "parent", "child");
        fill(sink, 3, "parent", "child");
        sink.execute("ALTER TABLE child ADD FOREIGN KEY (n) REFERENCES parent");

        job().set("parallelism", "1")
                .set("sink.data_save_mode", "CUSTOM_PROCESSING")
                .text("sink.custom_sql", "TRUNCATE ${table} CASCADE")
                .succeed();

        assertMirrored();
    }

    @Test
    void checkForeseesThatRowsMayNotBeUpdated() {
        fill(source, 3, "filled", "empty");
        fill(sink, 1, "filled");
        fill(sink, 0, "empty");
        TestJob job = TestJob.between(source, grantee("SELECT, INSERT"));

        assertThat(job.check().failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.message()).contains("UPDATE", "filled"));
        assertThat(job.failures()).containsOnlyKeys("filled");
    }

    @Test
    void onlyItsOwnerRecreatesATarget() {
        fill(source, 3, "t");
        fill(sink, 1, "t");
        sink.execute("GRANT CREATE ON SCHEMA public TO PUBLIC");
        TestJob job = TestJob.between(source, grantee("ALL")).set("sink.schema_save_mode", "RECREATE_SCHEMA");

        assertThat(job.check().failures()).hasSize(1);
        assertThat(job.failures().get("t").phase()).isEqualTo(Phase.SAVE_MODE);
    }

    private TestDatabase grantee(String privileges) {
        String role = "grantee_" + sink.name();
        sink.execute(
                "CREATE ROLE " + role + " LOGIN; GRANT " + privileges + " ON ALL TABLES IN SCHEMA public TO " + role);
        return sink.as(role);
    }

    @Test
    void describingManyTargetsReadsEachDefaultOnce() throws Exception {
        sink.execute(IntStream.range(0, 200)
                .mapToObj(n -> "CREATE TABLE t" + n + " (a int DEFAULT 1, b int DEFAULT 2);")
                .collect(Collectors.joining()));
        try (Connection session = sink.connect()) {
            session.setAutoCommit(false);
            List<Long> tables =
                    Sql.strings(session, "SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace")
                            .stream()
                            .map(Long::valueOf)
                            .toList();

            assertThat(TargetCatalog.describe(session, tables)).hasSize(200);

            String read = Sql.strings(session, "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_sys_tables")
                    .get(0);
            assertThat(Long.parseLong(read)).isBetween(400L, 40_000L);
        }
    }
}
