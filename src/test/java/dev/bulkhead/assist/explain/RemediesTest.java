package dev.bulkhead.assist.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.Mending;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each remedy is carried out as it is printed, and the table then arrives. */
class RemediesTest {
    private static final String NAME = "a \"b\" `c`'; DROP TABLE x; --\\";

    private static TestDatabase database(String kind) {
        return switch (kind) {
            case "postgres" -> PostgresServer.shared().database();
            case "mysql" -> MariaDbServer.shared().database();
            default -> TestDatabase.h2();
        };
    }

    private static String quote(String kind, String name) {
        String mark = kind.equals("mysql") ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    /** Quotes each name in brackets, with the hostile one appended. MySQL's cannot have a line break on a terminal. */
    private static String spell(String kind, String sql) {
        String suffix = kind.equals("mysql") ? NAME : NAME + "\n\033";
        return Pattern.compile("\\[(\\w+)]")
                .matcher(sql)
                .replaceAll(name -> Matcher.quoteReplacement(quote(kind, name.group(1) + suffix)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql", "h2"})
    void unfitTargetsAreMendedWhateverTheirNames(String kind) {
        TestDatabase source = database(kind);
        TestDatabase sink = database(kind);
        List<String> tables = List.of("lacking", "narrow", "demanding", "strict", "picky", "taken", "renamed");
        for (String table : tables) {
            source.execute(spell(kind, "CREATE TABLE [" + table + "] ([id] int PRIMARY KEY, [v] varchar(40))"));
            source.execute(spell(kind, "INSERT INTO [" + table + "] VALUES (1, 'rather a long text'), (2, NULL)"));
        }
        Stream.of(
                        "CREATE TABLE [lacking] ([id] int PRIMARY KEY)",
                        "CREATE TABLE [narrow] ([id] int PRIMARY KEY, [v] varchar(4) DEFAULT 'kept')",
                        "CREATE TABLE [demanding] ([id] int PRIMARY KEY, [v] varchar(40), [x] int NOT NULL, [y] int NOT NULL)",
                        "CREATE TABLE [strict] ([id] int PRIMARY KEY, [v] varchar(40) NOT NULL)",
                        "CREATE TABLE [picky] ([id] int PRIMARY KEY, [v] varchar(40), CONSTRAINT small CHECK ([id] < 2), CONSTRAINT small2 CHECK ([id] < 9))",
                        "CREATE TABLE [renamed] ([id] int PRIMARY KEY, [w] varchar(40))",
                        "CREATE VIEW [taken] AS SELECT 1 AS one")
                .forEach(sql -> sink.execute(spell(kind, sql)));
        TestJob job = TestJob.between(source, sink);
        assertThat(job.failures()).hasSize(tables.size());

        Mending.of(job).run(Cause.MISSING_COLUMN, "RENAME COLUMN", sink);
        assertThat(job.run(Request.Mode.RETRY).failures()).hasSize(tables.size() - 1);
        Mending.of(job)
                .run(Cause.MISSING_COLUMN, "ADD COLUMN", sink)
                .run(Cause.NARROW_COLUMN, "ALTER TABLE", sink)
                .run(Cause.REQUIRED_COLUMN, "NULL", sink)
                .run(Cause.NULL_VALUE, "NULL", sink)
                .run(Cause.CHECK, "DROP CONSTRAINT", sink)
                .run(Cause.NAME_TAKEN, "RENAME", sink);

        assertThat(job.run(Request.Mode.RETRY).failures()).isEmpty();
        for (String table : tables) {
            assertThat(sink.rows(spell(kind, "SELECT [v] FROM [" + table + "] ORDER BY [id]")))
                    .containsExactly("rather a long text", "NULL");
        }
        sink.execute(spell(kind, "INSERT INTO [narrow] ([id]) VALUES (3)"));
        assertThat(sink.value(spell(kind, "SELECT [v] FROM [narrow] WHERE [id] = 3")))
                .isEqualTo("kept");
    }

    @Test
    void postgresGrantsNameTheUserAtEachEndAndNeedNoServer() {
        TestDatabase source = database("postgres");
        TestDatabase sink = database("postgres");
        String user = "Job_" + source.name();
        source.execute(
                "CREATE ROLE \"" + user
                        + "\" LOGIN; CREATE SCHEMA \"A\"; CREATE TABLE \"A\".t AS SELECT 1 AS id; CREATE TABLE u AS SELECT 1 AS id");
        sink.execute("CREATE TABLE u (id int)");
        TestJob job = TestJob.between(source.as(user), sink.as(user));

        assertThat(job.failures()).hasSize(2);
        Mending.of(job.job(), Catalogs.offline()).run(Cause.NO_PRIVILEGE, "GRANT SELECT ON", source);
        assertThat(job.failures()).hasSize(2);
        Mending.of(job).run(Cause.NO_PRIVILEGE, "INSERT", sink).run(Cause.NO_PRIVILEGE, "CREATE SCHEMA", sink);

        job.succeed();
        assertThat(sink.rows("TABLE u UNION ALL TABLE \"A\".t")).containsExactly("1", "1");
    }

    @Test
    void mysqlGrantsNameTheAccountThatTheServerChose() {
        TestDatabase source = database("mysql");
        TestDatabase sink = database("mysql");
        String user = "x_" + source.name();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n < 9), m int); INSERT INTO t VALUES (1, 5, 1); CREATE USER "
                        + user + "; GRANT SELECT (id) ON t TO " + user);
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int COMMENT 'it''s kept' CHECK (n < 2), m int); GRANT SELECT ON t TO "
                        + user);
        TestJob job = TestJob.between(source.as(user), sink.as(user));

        assertThat(job.failures()).hasSize(1);
        Mending.of(job).run(Cause.NO_PRIVILEGE, "GRANT SELECT ON", source);
        assertThat(job.failures()).hasSize(1);
        Mending.of(job).run(Cause.NO_PRIVILEGE, "INSERT", sink);
        assertThat(job.failures()).hasSize(1);
        Mending.of(job).run(Cause.CHECK, "ALTER TABLE", sink);

        job.succeed();
        assertThat(sink.rows("SELECT n FROM t")).containsExactly("5");
        assertThat(
                        sink.rows(
                                "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't' AND column_name = 'n'"))
                .containsExactly("it's kept");
    }

    @Test
    void duplicatesGoAsideOrTheirIndexGoes() {
        TestDatabase source = database("postgres");
        TestDatabase sink = database("postgres");
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 7), (2, 7)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, n int); CREATE UNIQUE INDEX ON t (n)");
        TestJob job = TestJob.between(source, sink);
        job.failures();

        Mending mending = Mending.of(job).set(Cause.DUPLICATE, job);
        assertThat(job.run(Request.Mode.RETRY).failures()).isEmpty();
        assertThat(Mending.of(job).explanation().lettered())
                .extracting(TableStatus::deadLetters)
                .containsExactly(1L);

        mending.run(Cause.DUPLICATE, "DROP INDEX", sink);
        job.succeed();
        assertThat(sink.value("SELECT count(*) FROM t")).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql", "h2"})
    void foreignKeysPresentRowsAndMissingTargetsAreMended(String kind) {
        TestDatabase source = database(kind);
        TestDatabase sink = database(kind);
        source.execute(
                "CREATE TABLE child (id int PRIMARY KEY, parent int); INSERT INTO child VALUES (1, 7); CREATE TABLE filled (n int); INSERT INTO filled VALUES (1); CREATE TABLE absent (n int)");
        sink.execute(
                "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (id int PRIMARY KEY, parent int, CONSTRAINT kin FOREIGN KEY (parent) REFERENCES parent (id)); CREATE TABLE filled (n int); INSERT INTO filled VALUES (2)");
        TestJob job = TestJob.between(source, sink).set("sink.schema_save_mode", "ERROR_WHEN_SCHEMA_NOT_EXIST");
        job.failures();

        Mending mending = Mending.of(job).set(Cause.HOLDS_ROWS, job).set(Cause.MISSING_TARGET, job);
        // A MySQL sink loads without checking foreign keys.
        if (!kind.equals("mysql")) {
            mending.run(Cause.FOREIGN_KEY, "DROP CONSTRAINT", sink);
        }

        job.succeed();
        assertThat(sink.rows("SELECT n FROM filled ORDER BY n")).containsExactly("1", "2");
        assertThat(sink.rows("SELECT parent FROM child")).containsExactly("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "h2"})
    void theSessionThatHoldsALockIsShown(String kind) throws SQLException {
        TestDatabase source = database(kind);
        TestDatabase sink = database(kind);
        String table = "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)";
        source.execute(table);
        sink.execute(table);
        TestJob job = TestJob.between(source, sink).set("multi_table.lock_timeout", "100ms");
        try (Connection holder = sink.connect()) {
            holder.setAutoCommit(false);
            Sql.execute(holder, "UPDATE t SET n = 2");
            String id = Sql.strings(holder, kind.equals("h2") ? "SELECT SESSION_ID()" : "SELECT CONNECTION_ID()")
                    .get(0);
            job.failures();

            assertThat(Mending.of(job).sql(Cause.LOCKED, "SELECT").stream().flatMap(sql -> sink.rows(sql).stream()))
                    .anyMatch(row -> row.startsWith(id + "|"));
            holder.rollback();
        }
        job.set("multi_table.lock_timeout", "60s").succeed();
    }

    @Test
    void h2LetsAUserWriteAndCreateTargets() {
        TestDatabase source = database("h2");
        TestDatabase sink = database("h2");
        source.execute("CREATE TABLE t (id int PRIMARY KEY) AS VALUES 1; CREATE TABLE u (id int) AS VALUES 1");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY); CREATE USER loader PASSWORD ''");
        TestJob job = TestJob.between(source, sink.as("loader"));
        assertThat(job.failures()).hasSize(2);

        Mending.of(job).run(Cause.NO_PRIVILEGE, "GRANT", sink);

        job.succeed();
    }

    @Test
    void aWritableTargetOfAnotherOwnerChangesHands() {
        TestDatabase source = database("postgres");
        TestDatabase sink = database("postgres");
        String user = "writer_" + sink.name();
        source.execute("CREATE TABLE t AS SELECT 1 AS id");
        sink.execute("CREATE TABLE t (old int); CREATE ROLE " + user + " LOGIN; GRANT ALL ON t TO " + user
                + "; GRANT CREATE ON SCHEMA public TO " + user);
        TestJob job = TestJob.between(source, sink.as(user)).set("sink.schema_save_mode", "RECREATE_SCHEMA");
        job.failures();

        Mending.of(job).run(Cause.NOT_OWNER, "OWNER TO", sink);

        job.succeed();
    }

    @Test
    void deadLettersTakeWhatATriggerRefusesAtTheCommitUpToTheirLimit() {
        TestDatabase source = database("postgres");
        TestDatabase sink = database("postgres");
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
        sink.execute("""
                CREATE TABLE t (id int PRIMARY KEY); CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'no'; END $$;
                CREATE CONSTRAINT TRIGGER late AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.id > 1) EXECUTE FUNCTION refuse()""");
        TestJob job = TestJob.between(source, sink);
        job.failures();

        Mending.of(job).set(Cause.TRIGGER, job);
        job.set("dead_letters.max_rows", "1").failures();
        Mending.of(job).says(Cause.LETTER_LIMIT, "raise dead_letters.max_rows");

        assertThat(job.set("dead_letters.max_rows", "2").failures()).isEmpty();
        assertThat(sink.rows("TABLE t")).containsExactly("1");
    }

    @Test
    void aServerThatKeepsSilentCostsOnlyItsCatalog() throws IOException {
        TestDatabase source = database("h2");
        TestDatabase sink = database("postgres");
        source.execute("CREATE TABLE \"t\" (\"id\" int PRIMARY KEY, \"n\" int) AS VALUES (1, 2)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY)");
        TestJob job = TestJob.between(source, sink);
        job.failures();

        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Job moved = job.text("sink.url", "jdbc:postgresql://localhost:" + silent.getLocalPort() + "/shop")
                    .job();
            try (Catalogs catalogs = Catalogs.of(moved, Duration.ofMillis(100))) {
                Mending mending = Mending.of(moved, catalogs);

                assertThat(mending.sql(Cause.MISSING_COLUMN, "ADD"))
                        .containsExactly("ALTER TABLE \"public\".\"t\" ADD COLUMN \"n\" integer");
                assertThat(mending.explanation().notes())
                        .singleElement()
                        .asString()
                        .contains("The sink did not answer");
            }
        }
    }

    @Test
    void aTargetThatIsToBeRecreatedChangesHands() {
        TestDatabase source = database("postgres");
        TestDatabase sink = database("postgres");
        String user = "loader_" + sink.name();
        source.execute("CREATE TABLE t AS SELECT 1 AS id");
        sink.execute(
                "CREATE TABLE t (old int); CREATE ROLE " + user + " LOGIN; GRANT CREATE ON SCHEMA public TO " + user);
        TestJob job = TestJob.between(source, sink.as(user)).set("sink.schema_save_mode", "RECREATE_SCHEMA");
        job.failures();

        Mending.of(job).run(Cause.NO_PRIVILEGE, "OWNER TO", sink);

        job.succeed();
        assertThat(sink.rows("SELECT id FROM t")).containsExactly("1");
    }
}
