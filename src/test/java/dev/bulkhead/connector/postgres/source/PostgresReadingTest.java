package dev.bulkhead.connector.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresReadingTest extends PostgresCase {

    /** Starts a job in which some table is locked, and returns once {@code free} has arrived. */
    private CompletableFuture<JobReport> startBehind(TestJob job) {
        CompletableFuture<JobReport> run = job.start();
        awaitArrival("free");
        return run;
    }

    @Test
    void aTableThatIsReadLateStillShowsTheSamePointInTime() throws Exception {
        fill(source, 10, "free", "held");
        CompletableFuture<JobReport> run;
        TestJob job = job();
        try (Connection session = lock(source, "held")) {
            run = startBehind(job);
            Sql.execute(session, "DELETE FROM held; ALTER TABLE held ADD later int");
            session.commit();
        }
        assertThat(run.get().rowsWritten()).isEqualTo(20);
        assertThat(sink.value("SELECT * FROM held WHERE id = 1"))
                .isEqualTo(sink.value("SELECT * FROM free WHERE id = 1"));
        assertThat(job.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE held ALTER n TYPE real USING n / 2.0",
                "TRUNCATE held; INSERT INTO held VALUES (1, 1, 'only')",
                "ALTER TABLE held DROP n",
                "ALTER TABLE held RENAME n TO x; ALTER TABLE held RENAME id TO n; ALTER TABLE held RENAME x TO id",
                "CREATE TABLE successor AS SELECT 1 AS other; DROP TABLE held; ALTER TABLE successor RENAME TO held"
            })
    void aTableThatTheSnapshotWouldMisreadIsReadLaterWithAWarning(String change) throws Exception {
        fill(source, 200, "free", "held");
        CompletableFuture<JobReport> run;
        TestJob job = job();
        try (Connection session = lock(source, "held")) {
            run = startBehind(job);
            Sql.execute(session, change);
            session.commit();
        }
        assertThat(run.get().failures()).isEmpty();
        assertMirrored();
        assertSame("SELECT to_jsonb(held) FROM held ORDER BY 1");
        assertThat(job.warnings())
                .singleElement()
                .asString()
                .startsWith("public.held")
                .contains("later point in time");
    }

    @Test
    void whatReadsARewrittenTableIsNotCopiedEmpty() throws Exception {
        fill(source, 3, "free");
        source.execute("""
                CREATE TABLE parted (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parted DEFAULT;
                INSERT INTO parted VALUES (1), (2); CREATE VIEW seen AS TABLE part""");
        CompletableFuture<JobReport> run;
        try (Connection session = lock(source, "part")) {
            run = startBehind(job().set("source.tables", "['*', seen, {name: asked, query: 'SELECT id FROM part;'}]"));
            Sql.execute(session, "TRUNCATE part; INSERT INTO part VALUES (7)");
            session.commit();
        }
        assertThat(run.get().failures()).isEmpty();
        assertThat(sink.rows("TABLE parted UNION ALL TABLE seen UNION ALL TABLE asked"))
                .containsExactly("7", "7", "7");
    }

    @Test
    void aTableRewrittenBetweenItsChunksStartsAgain() throws Exception {
        source.execute("""
                CREATE TABLE heap AS SELECT g AS id, md5(g::text) AS note FROM generate_series(1, 5000) g; DELETE FROM heap WHERE id % 3 = 0;
                CREATE FUNCTION gate(id int) RETURNS boolean LANGUAGE sql AS 'SELECT id <> 2500 OR pg_advisory_xact_lock_shared(1) IS NOT NULL'""");
        TestJob job = job().set("parallelism", "1")
                .set("source.chunk_size", "32kB")
                .set("source.tables", "[{name: heap, where: 'gate(id)'}]");
        CompletableFuture<JobReport> run;
        try (Connection session = source.connect()) {
            Sql.execute(session, "SELECT pg_advisory_lock(1)");
            run = job.start();
            await().until(() -> tables(sink).stream()
                    .anyMatch(staging ->
                            !sink.value("SELECT count(*) FROM " + staging).equals("0")));
            Sql.execute(session, "VACUUM FULL heap");
        }
        assertThat(run.get().rowsWritten()).isEqualTo(3334);
        assertMirrored();
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("Copied again from the start"));
    }

    @Test
    void aLostSnapshotIsReplacedWithAWarning() throws Exception {
        fill(source, 10, "free", "held");
        CompletableFuture<JobReport> run;
        TestJob job = job();
        try (Connection session = lock(source, "held")) {
            run = startBehind(job);
            Sql.execute(
                    session,
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%pg_export_snapshot()' AND pid <> pg_backend_pid()");
        }
        assertThat(run.get().failures()).isEmpty();
        assertMirrored();
        assertThat(job.warnings()).singleElement().asString().contains("snapshot was lost");
    }

    @Test
    void chunksCoverEveryRowOnceWhateverTheKey() {
        source.execute("""
                CREATE EXTENSION citext;
                CREATE TABLE skewed (id bigint PRIMARY KEY, note text);
                INSERT INTO skewed SELECT CASE WHEN g % 1000 = 0 THEN g * -1000000000000 ELSE g END, md5(g::text) FROM generate_series(1, 6000) g;
                CREATE TABLE worded (part text COLLATE "de-x-icu", at timestamptz, PRIMARY KEY (part, at));
                INSERT INTO worded SELECT (ARRAY['ä', 'Z', 'it''s', '\\', 'b'])[1 + g % 5], now() + g * interval '1 ms' FROM generate_series(1, 6000) g;
                CREATE TABLE blind (name citext PRIMARY KEY);
                INSERT INTO blind SELECT CASE WHEN g % 2 = 0 THEN upper(md5(g::text)) ELSE md5(g::text) END FROM generate_series(1, 6000) g;
                CREATE TABLE twins AS SELECT g % 10 AS n FROM generate_series(1, 6000) g""");
        TestJob job = job().set("source.chunk_size", "32kB");
        assertThat(job.succeed().rowsWritten()).isEqualTo(24_000);
        assertMirrored();
        for (String table : tables(sink)) {
            assertThat(sink.rows("SELECT DISTINCT xmin::text FROM " + table))
                    .as("transactions that filled " + table)
                    .hasSizeGreaterThan(3);
        }
    }

    @Test
    void aLargeTableWithScatteredKeysIsReadInFewChunks() {
        source.execute("""
                CREATE TABLE scattered (id int PRIMARY KEY, pad char(60)) WITH (fillfactor = 10);
                INSERT INTO scattered SELECT g * 7919 % 80021, '' FROM generate_series(1, 80000) g""");

        assertThat(job().set("source.chunk_size", "4MB").succeed().rowsWritten())
                .isEqualTo(80_000);

        assertMirrored();
        assertThat(sink.rows("SELECT DISTINCT xmin::text FROM scattered")).hasSize(4);
    }

    @Test
    void oddSettingsOfTheRoleChangeNothing() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, f float8, d date, i interval, b bytea, x xml, m money); INSERT INTO t VALUES (1, 0.1 + 0.2::float8, '2024-03-01', '-1 day 2 hours', '\\x00ff', 'text', 1.5)");
        for (TestDatabase end : List.of(source, sink)) {
            String role = ownerOf(end).user();
            Stream.of(
                            "statement_timeout = 250",
                            "idle_in_transaction_session_timeout = 250",
                            "extra_float_digits = -3",
                            "IntervalStyle = sql_standard",
                            "bytea_output = escape",
                            "xmloption = document",
                            "standard_conforming_strings = off",
                            "default_transaction_isolation = serializable",
                            "quote_all_identifiers = on")
                    .forEach(setting -> end.execute("ALTER ROLE " + role + " SET " + setting));
            end.execute("GRANT ALL ON ALL TABLES IN SCHEMA public TO " + role);
        }
        TestJob.between(source.as("owner_" + source.name()), sink.as("owner_" + sink.name()))
                .set("source.tables", "[{name: t, where: 'pg_sleep(0.6) IS NOT NULL -- slow'}]")
                .succeed();
        assertMirrored();
    }

    @Test
    void workersStayWithinTheConnectionsThatARoleMayOpen() {
        fill(source, 2000, "a", "b", "c", "d", "e", "f");
        TestDatabase limited = ownerOf(source);
        source.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO public; ALTER ROLE " + limited.user()
                + " CONNECTION LIMIT 5");
        TestJob job = TestJob.between(limited, sink).set("parallelism", "6");
        job.succeed();
        assertThat(job.warnings())
                .containsExactly(
                        "Running 2 workers instead of 6, to stay within the connections that the source has free.");
        job.set("sink.max_connections", "2").succeed();
        assertThat(job.warnings()).contains("Running 1 workers instead of 6, to stay within sink.max_connections.");
    }

    @Test
    void aReplicaCanBeReadButNotCopiedOntoItsPrimary() {
        try (PostgresServer primary = PostgresServer.start("max_connections=30")) {
            TestDatabase shop = primary.database();
            shop.execute(
                    "CREATE TABLE t (id serial PRIMARY KEY, note text); INSERT INTO t (note) SELECT md5(g::text) FROM generate_series(1, 3000) g");
            try (PostgresServer replica = primary.replica()) {
                String url = shop.url().replace(":" + primary.port(), ":" + replica.port());
                assertThat(job().text("source.url", url)
                                .set("source.chunk_size", "32kB")
                                .succeed()
                                .rowsWritten())
                        .isEqualTo(3000);
                await().until(() ->
                        !shop.rows("SELECT pid FROM pg_stat_replication").isEmpty());
                assertThat(TestJob.between(shop, shop)
                                .text("source.url", url)
                                .failures()
                                .get("t")
                                .message())
                        .contains("the same database");
            }
        }
    }

    @Test
    void tlsIsVerifiedWhenTheJobAsksForIt() {
        try (PostgresServer server = PostgresServer.startWithTls()) {
            TestDatabase secured = server.database();
            fill(secured, 3, "t");
            TestJob job = TestJob.between(secured, sink)
                    .text(
                            "source.url",
                            "jdbc:postgresql://localhost:" + server.port() + "/" + secured.name()
                                    + "?sslmode=verify-full");
            assertThat(job.run().error()).startsWith("The source failed").contains("certificate");
            assertThat(job.set("source.properties", "{sslrootcert: '" + server.certificate() + "'}")
                            .succeed()
                            .rowsWritten())
                    .isEqualTo(3);
        }
    }
}
