package dev.bulkhead.connector.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.postgres.log.publication.Publication;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresPublicationTest extends LogCase {
    private static final String PARTITIONED = """
            CREATE TABLE t (id int PRIMARY KEY, note text) PARTITION BY LIST (id);
            CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1); CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2);""";

    @Test
    void aJobLeavesOneSlotAndOnePublicationAndDropsBoth() throws Exception {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        String objects =
                "SELECT (SELECT count(*) FROM pg_class), (SELECT count(*) FROM pg_proc), count(*) FROM pg_namespace";
        String own =
                "SELECT pubname FROM pg_publication UNION ALL SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";
        String before = source.value(objects);

        assertThat(tap.obstacles()).isEmpty();
        assertThat(tap.log.predict(List.of(LogTap.part("t", "")))).isEmpty();
        assertThat(source.rows(own)).isEmpty();

        tap.select("t").start().reader.close();
        assertThat(source.rows(own)).containsExactly(name, name);
        assertThat(source.value(objects)).isEqualTo(before);

        assertThat(tap.log.drop()).containsExactly("replication slot " + name, "publication " + name);
        assertThat(source.rows(own)).isEmpty();
        assertThat(tap.log.drop()).isEmpty();
    }

    @Test
    void whatWouldRefuseUpdatesOrGoStaleIsNeverPublished() throws Exception {
        source.execute("""
                CREATE TABLE fine (id int PRIMARY KEY); CREATE TABLE keyless (id int);
                CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
                CREATE TABLE nothing (id int PRIMARY KEY); ALTER TABLE nothing REPLICA IDENTITY NOTHING;
                CREATE TABLE unindexed (id int NOT NULL); CREATE UNIQUE INDEX gone ON unindexed (id);
                ALTER TABLE unindexed REPLICA IDENTITY USING INDEX gone; DROP INDEX gone;
                CREATE TABLE parted (id int) PARTITION BY LIST (id); ALTER TABLE parted REPLICA IDENTITY FULL;
                CREATE TABLE part PARTITION OF parted DEFAULT;
                CREATE TABLE cut (id int PRIMARY KEY, n int);
                CREATE UNLOGGED TABLE fleeting (id int PRIMARY KEY); CREATE VIEW seen AS TABLE fine;
                CREATE TABLE secret (id int PRIMARY KEY); ALTER TABLE secret ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY""");
        admin.execute("CREATE TABLE others (id int PRIMARY KEY)");
        List<String> unidentified = List.of("keyless", "deferred", "nothing", "unindexed", "parted");

        Map<String, String> answers = tap.select(
                        "fine",
                        "keyless",
                        "deferred",
                        "nothing",
                        "unindexed",
                        "parted",
                        "fleeting",
                        "seen",
                        "secret",
                        "others",
                        "missing")
                .publish();

        assertThat(published()).containsExactly("fine");
        for (String table : unidentified) {
            assertThat(answers.get(table)).startsWith("refused").contains("REPLICA IDENTITY");
            source.execute("INSERT INTO %1$s VALUES (1); UPDATE %1$s SET id = 2".formatted(table));
        }
        assertThat(answers.get("parted")).contains("ALTER TABLE \"public\".\"part\" REPLICA IDENTITY FULL");
        assertThat(answers.get("fleeting")).contains("SET LOGGED");
        assertThat(answers.get("seen")).contains("is a view");
        assertThat(answers.get("secret")).contains("row security");
        assertThat(answers.get("others")).contains("ALTER PUBLICATION " + name + " ADD TABLE");
        assertThat(answers.get("missing")).contains("does not exist");
        assertThat(tap.select(LogTap.part("cut", "", "n")).publish().get("cut")).contains("REPLICA IDENTITY FULL");
        assertThat(published()).isEmpty();
    }

    @Test
    void aGeneratedColumnInAnIdentityNeverMakesTheSourceRefuseUpdates() throws Exception {
        boolean newer = version() >= Publication.GENERATED_VERSION;
        source.execute("""
                CREATE TABLE keyed (n int, id int GENERATED ALWAYS AS (n + 1) STORED PRIMARY KEY);
                CREATE TABLE whole (n int, m int GENERATED ALWAYS AS (n + 1) %s); ALTER TABLE whole REPLICA IDENTITY FULL""".formatted(newer ? "VIRTUAL" : "STORED"));
        tap.select("keyed", "whole").start();

        source.execute(
                "INSERT INTO keyed VALUES (1); UPDATE keyed SET n = 2; INSERT INTO whole VALUES (1); UPDATE whole SET n = 2");

        assertThat(published()).containsExactly(newer ? "keyed" : "whole");
        assertThat(tap.publish().get(newer ? "whole" : "keyed")).contains("REPLICA IDENTITY");
        assertThat(tap.steps(newer ? "keyed" : "whole"))
                .startsWith("INSERT 1|2")
                .endsWith("UPDATE 2|3");
    }

    @Test
    void aTableThatLosesItsIdentityIsUnpublishedAsSoonAsItsLocksAllow() throws Exception {
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        String first = tap.select("t").publish().get("t");
        source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");

        try (Connection indexing = open(source, "LOCK t IN SHARE UPDATE EXCLUSIVE MODE")) {
            assertThat(tap.publish().get("t")).contains("REPLICA IDENTITY");
            assertThat(tap.warnings).singleElement().asString().contains("refuses updates");
            indexing.rollback();
        }
        assertThat(tap.publish().get("t")).contains("REPLICA IDENTITY");
        source.execute("UPDATE t SET id = 2; ALTER TABLE t ADD PRIMARY KEY (id)");

        assertThat(tap.publish().get("t")).startsWith("mark").isNotEqualTo(first);
    }

    @Test
    void aLockedTableHoldsUpNoOtherAndAWriterHoldsUpNone() throws Exception {
        PostgresCase.fill(source, 1, "locked", "written", "free");
        try (Connection session = open(source, "LOCK locked; DELETE FROM written")) {
            assertThat(tap.select("locked", "written", "free").publish().get("locked"))
                    .contains("lock");
            assertThat(published()).containsExactly("free", "written");
            session.commit();
        }

        assertThat(tap.publish().get("locked")).startsWith("mark");
    }

    @Test
    void theMarkChangesWithWhatTheLogDoesNotTellAndWithNothingElse() throws Exception {
        source.execute(PARTITIONED);
        String mark = tap.select("t").publish().get("t");
        for (String harmless : List.of(
                "INSERT INTO t VALUES (1), (2)",
                "VACUUM FULL t",
                "VACUUM (FREEZE, ANALYZE)",
                "CREATE INDEX ON t (note)",
                "REINDEX TABLE t1",
                "GRANT SELECT ON t TO PUBLIC",
                "TRUNCATE t")) {
            source.execute(harmless);
            assertThat(tap.publish().get("t")).as(harmless).isEqualTo(mark);
        }
        try (LogTap other = new LogTap(source)) {
            assertThat(other.select("t").publish().get("t")).isEqualTo(mark);
        }

        for (String untold : List.of(
                "CREATE TABLE t3 PARTITION OF t FOR VALUES IN (3); INSERT INTO t VALUES (3)",
                "CREATE TABLE t4 AS TABLE t3 WITH NO DATA; ALTER TABLE t4 ALTER id SET NOT NULL; INSERT INTO t4 VALUES (4); ALTER TABLE t ATTACH PARTITION t4 DEFAULT",
                "DROP TABLE t4",
                "ALTER TABLE t DETACH PARTITION t1; ALTER TABLE t ATTACH PARTITION t1 FOR VALUES IN (1)",
                "ALTER TABLE t DETACH PARTITION t1 CONCURRENTLY",
                "DROP TABLE t2",
                "ALTER PUBLICATION " + name + " DROP TABLE t3",
                "DROP PUBLICATION " + name,
                "DROP TABLE t, t1; " + PARTITIONED)) {
            source.execute(untold);
            String next = tap.publish().get("t");
            assertThat(next).as(untold).startsWith("mark").isNotEqualTo(mark);
            assertThat(published())
                    .as(untold)
                    .isEqualTo(source.rows("SELECT relid::text FROM pg_partition_tree('t') WHERE isleaf ORDER BY 1"));
            mark = next;
        }
    }

    @Test
    void aPartitionThatIsPublishedBeforeItsFirstRowCostsNoCopyUntilItIsDropped() throws Exception {
        source.execute(PARTITIONED);
        Map<String, String> first = tap.select("t").start().publish();
        for (int id = 3; id <= 4; id++) {
            source.execute("CREATE TABLE t%1$d PARTITION OF t FOR VALUES IN (%1$d)".formatted(id));
            assertThat(tap.publish()).isEqualTo(first);
            source.execute("INSERT INTO t VALUES (" + id + ", 'a')");
        }
        assertThat(tap.steps("t")).containsExactly("INSERT 3|a", "INSERT 4|a");
        try (LogTap later = new LogTap(source).select("t")) {
            later.log.resume(tap.position, List.of());
            assertThat(later.publish()).isEqualTo(first);
        }

        source.execute("DROP TABLE t3, t4");
        Map<String, String> shrunk = tap.publish();
        assertThat(shrunk).isNotEqualTo(first);

        source.execute("CREATE TABLE t5 PARTITION OF t DEFAULT");
        try (Connection writer = open(source, "LOCK t5 IN ROW EXCLUSIVE MODE")) {
            assertThat(tap.publish()).isNotEqualTo(shrunk).isNotEqualTo(first);
            writer.commit();
        }
        assertThat(published()).contains("t5");
    }

    @Test
    void aNewPartitionWithoutAnIdentityTakesUpdatesAtOnce() throws Exception {
        source.execute("""
                CREATE TABLE t (id int) PARTITION BY LIST (id);
                CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1); ALTER TABLE t1 REPLICA IDENTITY FULL""");
        assertThat(tap.select("t").publish().get("t")).startsWith("mark");

        source.execute("CREATE TABLE t2 PARTITION OF t DEFAULT; INSERT INTO t VALUES (2); UPDATE t SET id = 3");

        assertThat(tap.publish().get("t")).contains("\"t2\" REPLICA IDENTITY FULL");
    }

    @Test
    void anAdministratorsSlotAndPublicationServeAUserWhoOwnsNothing() throws Exception {
        admin.execute("""
                CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (LIKE a INCLUDING ALL); CREATE TABLE c (LIKE a INCLUDING ALL);
                GRANT SELECT ON a, b, c TO %s; ALTER DATABASE %s OWNER TO admin; CREATE PUBLICATION %s FOR TABLE a, b WHERE (id > 0)
                """.formatted(source.user(), source.name(), name));
        admin.execute("SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
        admin.execute("INSERT INTO a VALUES (1)");

        assertThat(tap.obstacles()).isEmpty();
        tap.select("a", "b", "c").start();
        admin.execute("INSERT INTO a VALUES (2)");

        assertThat(tap.steps("a")).containsExactly("INSERT 2");
        assertThat(tap.publish().get("b")).contains("row filter");
        assertThat(tap.publish().get("c")).contains("ALTER PUBLICATION " + name + " ADD TABLE ONLY \"public\".\"c\"");
        tap.reader.close();
        assertThat(tap.log.drop()).containsExactly("replication slot " + name);
        assertThat(tap.warnings).singleElement().asString().contains("DROP PUBLICATION " + name);
    }

    @Test
    void aSlotThatIsOlderThanItsPublicationStartsAfterTheTransactionsThatAreToo() throws Exception {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        admin.execute("SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
        try (Connection early = open(source, "INSERT INTO t VALUES (1)")) {
            tap.select("t").publish();
            assertThatThrownBy(() -> tap.log.begin(Optional.empty(), () -> true))
                    .isInstanceOf(InterruptedException.class);
            early.commit();
        }
        tap.start();
        source.execute("INSERT INTO t VALUES (2)");

        assertThat(tap.steps("t")).containsExactly("INSERT 2");
    }

    @Test
    void aPublicationOfAllTablesThroughTheirRootsIsFollowed() throws Exception {
        source.execute(
                PARTITIONED + "CREATE TABLE keyless (id int); CREATE TABLE plain (id int PRIMARY KEY, note text)");
        admin.execute("CREATE PUBLICATION " + name + " FOR ALL TABLES WITH (publish_via_partition_root)");
        Map<String, String> before =
                tap.select("t", "t1", "keyless", "plain").start().publish();

        source.execute("INSERT INTO t VALUES (1, 'a'); UPDATE t SET id = 2; TRUNCATE plain");
        assertThat(tap.steps("t")).containsExactly("INSERT 1|a", "DELETE 1|\\U", "INSERT 2|a");
        assertThat(tap.publish()).isEqualTo(before);
        assertThat(before.get("t1")).contains("publish_via_partition_root = false");
        assertThat(tap.warnings).isNotEmpty().allMatch(warning -> warning.startsWith("public.keyless"));

        source.execute(
                "TRUNCATE t2; ALTER TABLE plain SET UNLOGGED; INSERT INTO plain VALUES (1); ALTER TABLE plain SET LOGGED");
        assertThat(tap.publish().get("t")).isNotEqualTo(before.get("t"));
        assertThat(tap.publish().get("plain")).isNotEqualTo(before.get("plain"));
    }

    @Test
    void aPublicationThatLeavesChangesOutIsRefused() throws Exception {
        source.execute("CREATE PUBLICATION " + name + " WITH (publish = 'insert')");

        assertThat(tap.obstacles()).singleElement().asString().contains("SET (publish = ");
        assertThatThrownBy(tap::publish).isInstanceOf(Refusal.class);
    }

    @Test
    void aConditionThatDependsOnMoreThanTheRowIsNamed() throws Exception {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        tap.select(LogTap.part("t", "selected AND known")).publish();
        assertThat(tap.warnings).isEmpty();

        tap.log.predict(
                List.of(LogTap.part("t", "made > NOW() - interval '1 day'"), LogTap.part("t", "id IN (SELECT 1)")));

        assertThat(tap.warnings).hasSize(2).allMatch(warning -> warning.contains("more than the row"));
    }

    @Test
    void lookingAtAThousandUnchangedTablesIsQuickAndWritesNothing() throws Exception {
        try (Connection session = source.connect()) {
            Sql.execute(session, """
                    DO $$ BEGIN FOR n IN 1..1000 LOOP
                        EXECUTE format('CREATE TABLE t%1$s (id int); ALTER TABLE t%1$s REPLICA IDENTITY FULL', n);
                    END LOOP; END $$""");
        }
        tap.select(IntStream.rangeClosed(1, 1000).mapToObj(n -> "t" + n).toArray(String[]::new));
        Map<String, String> first = tap.publish();
        assertThat(published()).hasSize(1000);
        admin.execute("""
                CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'written'; END $$;
                CREATE EVENT TRIGGER refuse ON ddl_command_start EXECUTE FUNCTION refuse()""");

        long started = System.nanoTime();
        assertThat(tap.log.list()).hasSize(1000);
        assertThat(tap.publish()).isEqualTo(first);
        assertThat(tap.publish()).isEqualTo(first);

        assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofSeconds(2));
    }
}
