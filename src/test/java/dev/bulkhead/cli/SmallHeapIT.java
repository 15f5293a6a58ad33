package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The promise of a 160 MB heap, with every worker meeting rows of 8 MB at the same time. */
class SmallHeapIT {

    private static final int WIDE_TABLES = 6;

    /** A quarter of a million letters and line breaks, 32 times. */
    private static final String EIGHT_MB = "repeat(repeat(md5(g::text) || E'\\n', 7943), 32)";

    @TempDir
    Path folder;

    private final TestDatabase source = postgres();

    /** The server stores wide rows twice as fast with LZ4 as with its usual compression. */
    private static TestDatabase postgres() {
        TestDatabase database = PostgresServer.shared().database();
        database.execute("ALTER DATABASE " + database.name() + " SET default_toast_compression = lz4");
        return database;
    }

    private void createWideTables() {
        for (int table = 0; table < WIDE_TABLES; table++) {
            String body = table % 2 == 0 ? EIGHT_MB : "convert_to(" + EIGHT_MB + ", 'UTF8')";
            source.execute("CREATE TABLE wide" + table + " AS SELECT g AS id, " + body
                    + " AS body FROM generate_series(1, 4) g; ALTER TABLE wide" + table + " ADD PRIMARY KEY (id)");
        }
    }

    private String copy(TestDatabase from, TestDatabase to) throws Exception {
        return new JarProcess(
                        folder,
                        List.of("-Xmx160m", "-XX:+UseG1GC"),
                        "copy",
                        from.url(),
                        to.url(),
                        "--set",
                        "source.user=" + from.user(),
                        "--set",
                        "sink.user=" + to.user())
                .expect(0);
    }

    private void assertWideTablesIn(TestDatabase sink) {
        for (int table = 0; table < WIDE_TABLES; table++) {
            String digests = "SELECT md5(body) FROM wide" + table + " ORDER BY id";
            assertThat(sink.rows(digests)).hasSize(4).isEqualTo(source.rows(digests));
        }
    }

    @Test
    void aThousandTablesAndWideRowsFit() throws Exception {
        TestDatabase sink = postgres();
        createWideTables();
        source.execute(
                "DO $$ BEGIN FOR t IN 1..994 LOOP EXECUTE format('CREATE TABLE t%s AS SELECT generate_series(1, 10) AS id', t); END LOOP; END $$");
        assertThat(copy(source, sink)).contains("1,000 of 1,000 tables copied; 9,964 rows");
        assertWideTablesIn(sink);
    }

    @Tag("soak")
    @Test
    void wideRowsFitWhileTheyAreConverted() throws Exception {
        TestDatabase between = MariaDbServer.shared().database();
        TestDatabase sink = postgres();
        createWideTables();
        copy(source, between);
        copy(between, sink);
        assertWideTablesIn(sink);
    }

    @Test
    void wideRowsFitWhileTheyAreCheckedAgainstNarrowerColumns() throws Exception {
        TestDatabase sink = postgres();
        createWideTables();
        for (int table = 0; table < WIDE_TABLES; table++) {
            sink.execute("CREATE TABLE wide" + table + " (id int PRIMARY KEY, body "
                    + (table % 2 == 0 ? "varchar(10000000)" : "bytea") + ")");
            source.execute("ALTER TABLE wide" + table + " ALTER id TYPE float8");
        }
        copy(source, sink);
        assertWideTablesIn(sink);
    }

    @Tag("soak")
    @Test
    void verifyingAndRepairingFitHoweverManyRowsDiffer() throws Exception {
        TestDatabase sink = postgres();
        createWideTables();
        source.execute(
                "CREATE TABLE long AS SELECT g AS id, 0 AS n FROM generate_series(1, 500000) g; ALTER TABLE long ADD PRIMARY KEY (id)");
        copy(source, sink);
        sink.execute("UPDATE long SET id = -id");
        for (int table = 0; table < WIDE_TABLES; table++) {
            sink.execute("UPDATE wide" + table + " SET body = substr(body, 2) WHERE id < 3");
        }
        Files.writeString(
                folder.resolve("job.yaml"),
                "source: {url: '%s', user: admin}\nsink: {url: '%s', user: admin}".formatted(source.url(), sink.url()));

        assertThat(new JarProcess(folder, List.of("-Xmx160m", "-XX:+UseG1GC"), "verify", "job.yaml", "--repair")
                        .expect(0))
                .contains("repaired 500,000 missing, 500,000 extra");
        assertWideTablesIn(sink);
    }

    @Tag("soak")
    @Test
    void lettersFitThoughTheirRowsTogetherDoNotAndOneIsTooWideToCopy() throws Exception {
        TestDatabase sink = postgres();
        source.execute(
                "CREATE TABLE t AS SELECT g AS id, repeat(md5(g::text), CASE g WHEN 1 THEN 350000 ELSE 60000 END) AS body"
                        + " FROM generate_series(1, 45) g; ALTER TABLE t ADD PRIMARY KEY (id)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY CONSTRAINT picky CHECK (id = 1), body text)");
        String job = Files.writeString(folder.resolve("job.yaml"), """
                source: {url: '%s', user: admin}
                sink: {url: '%s', user: admin}
                dead_letters.enabled: true
                """.formatted(source.url(), sink.url()))
                .toString();
        List<String> small = List.of("-Xmx80m", "-XX:+UseG1GC");

        assertThat(new JarProcess(folder, small, "run", job).expect(0)).contains("45 rows set aside");
        assertThat(new JarProcess(folder, small, "dead-letters", "list", job, "--json")
                        .expect(0)
                        .length())
                .isGreaterThan(44 * 32 * 60_000);
        sink.execute("ALTER TABLE t DROP CONSTRAINT picky");
        assertThat(new JarProcess(folder, small, "dead-letters", "replay", job).expect(3))
                .contains("id=1: a row takes more than 10 MB", "44 rows written");
        new JarProcess(folder, List.of("-Xmx512m"), "dead-letters", "replay", job).expect(0);

        String digests = "SELECT md5(body) FROM t ORDER BY id";
        assertThat(sink.rows(digests)).hasSize(45).isEqualTo(source.rows(digests));
    }
}
