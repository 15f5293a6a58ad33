package dev.bulkhead.connector.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each step runs while the replica is behind, and is then held against a fresh copy. */
class PostgresAlterationTest extends LogCase {
    private static final String PLAIN =
            "CREATE TABLE t (id int PRIMARY KEY, a varchar(9), n int); INSERT INTO t VALUES (1, 'one', 1), (2, 'two', 2)";

    private static final String PARTITIONED = """
            CREATE TABLE t (id int PRIMARY KEY, a text, b text) PARTITION BY RANGE (id);
            CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10);
            CREATE TABLE t2 (b text, a text, id int NOT NULL); ALTER TABLE t ATTACH PARTITION t2 FOR VALUES FROM (10) TO (20);
            INSERT INTO t VALUES (1, 'a', 'b'), (11, 'a', 'b')""";

    private Replica replica;

    private void start(String statements) throws Exception {
        start(statements, "");
    }

    private void start(String statements, String where, String... columns) throws Exception {
        source.execute(statements);
        tap.select(LogTap.part("t", where, columns)).start();
        replica = new Replica(tap, LogTap.part("t", where, columns));
    }

    private void follows(String statements, String... story) throws Exception {
        source.execute(statements);
        assertThat(replica.follow()).as(statements).containsExactly(story);
    }

    private void copies(String statements, String reason) throws Exception {
        source.execute(statements);
        assertThat(replica.follow())
                .as(statements)
                .last()
                .asString()
                .startsWith("copy: ")
                .contains(reason);
    }

    @Test
    void changesAreFollowedOneAfterTheOtherAndTightenedLast() throws Exception {
        start(PLAIN);
        follows("""
                ALTER TABLE t ADD b int NOT NULL DEFAULT 7; ALTER TABLE t ALTER b SET DEFAULT 8; INSERT INTO t (id) VALUES (3);
                ALTER TABLE t ADD c text; INSERT INTO t (id) VALUES (4); UPDATE t SET c = 'c'; ALTER TABLE t ALTER c SET NOT NULL;
                ALTER TABLE t RENAME a TO label; DELETE FROM t WHERE id = 1; ALTER TABLE t DROP n""", "id!, a, n, b=7", "id!, a, n, b, c=NULL", "id!, label, n, b, c {a=label}", "id!, label, b!, c!");
        follows("ALTER TABLE t RENAME id TO k; UPDATE t SET k = 9 WHERE k = 2", "k!, label, b!, c! key [k] {id=k}");
    }

    @Test
    void fillsAreSpelledAsInACopy() throws Exception {
        start(PLAIN);
        follows("""
                ALTER TABLE t ADD b bool DEFAULT true, ADD m money DEFAULT -1234.5, ADD l text[] DEFAULT '{a,"b c"}',
                  ADD e text DEFAULT '', ADD x box DEFAULT '(1,1),(0,0)', ADD z timestamptz DEFAULT '2020-01-01 00:00+02'""", "id!, a, n, b=t, m=-1234.50, l={a,\"b c\"}, e=, x=(1,1),(0,0), z=2019-12-31 22:00:00+00");
    }

    @Test
    void aRewriteIsInDoubtOnlyWithAnAddedOrAlteredColumn() throws Exception {
        start(PLAIN);
        follows("VACUUM FULL t");
        follows("CLUSTER t USING t_pkey");
        follows("TRUNCATE t; INSERT INTO t VALUES (1, 'one', 1)");
        copies("ALTER TABLE t ADD r float8 DEFAULT random()", "column r was added, and its rows were rewritten");
        copies("ALTER TABLE t ALTER n TYPE int USING n + 1", "column n was altered");
        copies("ALTER TABLE t ALTER n TYPE bigint; INSERT INTO t VALUES (2)", "column n was altered");
        source.execute("ALTER TABLE t ADD d int DEFAULT 1");
        copies("VACUUM FULL t", "column d was added");

        follows("ALTER TABLE t ADD big text DEFAULT 'x'", "id!, a, n, r, d, big=x");
        follows("VACUUM FULL t");
        follows(
                "ALTER TABLE t ALTER id SET DEFAULT 0; TRUNCATE t; INSERT INTO t VALUES (1, 'one')",
                "id!, a, n, r, d, big");
        copies("ALTER TABLE t ALTER a TYPE varchar(9) USING upper(a)", "column a was altered");
    }

    @Test
    void aTypeIsFollowedOnlyWhereValuesReadTheSame() throws Exception {
        start(PLAIN + "; ALTER TABLE t ADD at timestamp DEFAULT '2020-01-01'");
        follows("""
                ALTER TABLE t ALTER a TYPE varchar(12); UPDATE t SET a = 'twelve chars' WHERE id = 1;
                ALTER TABLE t ALTER a TYPE text; INSERT INTO t VALUES (3, 'more than twelve')""", "id!, a, n, at");
        copies("SET TimeZone = 'UTC'; ALTER TABLE t ALTER at TYPE timestamptz", "type of its column at");
        copies("""
                SET TimeZone = 'UTC'; ALTER TABLE t ALTER at TYPE timestamp; UPDATE t SET n = 0;
                ALTER TABLE t ALTER at TYPE timestamptz""", "another type for a while");
        copies("""
                SET TimeZone = 'UTC'; ALTER TABLE t DROP at, ADD at timestamptz; UPDATE t SET at = now();
                ALTER TABLE t ALTER at TYPE timestamp""", "place of at");
    }

    @Test
    void aReusedNameIsFollowedOnlyWhereTheLogShowsItsPlace() throws Exception {
        start(PLAIN);
        copies("ALTER TABLE t DROP n, ADD n int; UPDATE t SET n = 5 WHERE id = 1", "place of n");
        copies(
                "ALTER TABLE t DROP n, ADD n int; UPDATE t SET n = 6 WHERE id = 1; ALTER TABLE t RENAME n TO m",
                "place of n");
        follows("ALTER TABLE t DROP a, ADD a text DEFAULT 'new'; UPDATE t SET m = 1 WHERE id = 2", "id!, m, a=new");
        follows(
                "ALTER TABLE t RENAME a TO old; ALTER TABLE t ADD a text; UPDATE t SET a = 'a'",
                "id!, m, old, a=NULL {a=old}");
        follows(
                "ALTER TABLE t RENAME a TO x; ALTER TABLE t RENAME old TO a; ALTER TABLE t RENAME x TO old; UPDATE t SET m = 2",
                "id!, m, a, old {a=old, old=a}");
        follows("ALTER TABLE t DROP a; ALTER TABLE t RENAME old TO a; UPDATE t SET m = 3", "id!, m, a {old=a}");
        copies("ALTER TABLE t ADD x int; UPDATE t SET x = 1; ALTER TABLE t DROP x", "x came and went");
        copies("ALTER TABLE t ADD x int; UPDATE t SET x = 1; ALTER TABLE t DROP x, ADD x int", "which ones");
        follows("ALTER TABLE t ADD y int; ALTER TABLE t DROP y");
    }

    @Test
    void aNullThatWasAllowedForAWhileGetsThrough() throws Exception {
        start(PLAIN + "; ALTER TABLE t ALTER n SET NOT NULL");
        assertThat(replica.table().loosened()).isEmpty();
        follows("""
                ALTER TABLE t ALTER n DROP NOT NULL; INSERT INTO t VALUES (3); UPDATE t SET n = 0;
                ALTER TABLE t ALTER n SET NOT NULL""", "id!, a, n", "id!, a, n!");
    }

    @Test
    void newLabelsComeBeforeTheirRowsAndARenamedOneIsInDoubt() throws Exception {
        start("""
                CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id int PRIMARY KEY, m mood, all_ mood[]);
                INSERT INTO t VALUES (1, 'sad', '[0:1]={sad,NULL}')""");
        follows("ALTER TYPE mood ADD VALUE 'low' BEFORE 'sad'", "id!, m, all_ [low, sad]");
        source.execute("ALTER TYPE mood ADD VALUE 'so, \"so\"'");
        follows(
                "UPDATE t SET all_ = all_ || 'so, \"so\"'::mood; ALTER TABLE t ADD n int",
                "id!, m, all_ [low, sad, so, \"so\"]",
                "id!, m, all_, n=NULL [low, sad, so, \"so\"]");
        copies("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'", "a label");
        source.execute("ALTER TYPE mood ADD VALUE 'glad'");
        copies("UPDATE t SET m = 'glad'; ALTER TYPE mood RENAME VALUE 'glad' TO 'happy'", "a label");
        source.execute("CREATE TYPE pair AS (x int); ALTER TABLE t ADD p pair; UPDATE t SET p = ROW(1)");
        replica.follow();
        copies("ALTER TYPE pair ADD ATTRIBUTE y int", "an attribute");
    }

    @Test
    void aKeyIsFollowedWhereTheLogShowsIt() throws Exception {
        start(PLAIN);
        follows(
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, n); INSERT INTO t VALUES (1, 'again', 9)",
                "id!, a, n! key [id, n]");
        follows("ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (a)", "id!, a!, n! key [a]");
        follows("ALTER TABLE t REPLICA IDENTITY FULL; UPDATE t SET n = 0");
        copies("""
                ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (7, 'one', 7); DELETE FROM t WHERE id = 7;
                ALTER TABLE t ADD PRIMARY KEY (a)""", "key was replaced");
    }

    @Test
    void aTableWithoutAKeyChangesAndGetsOne() throws Exception {
        start(
                "CREATE TABLE t (id int, a text); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, 'a'), (2, 'a')");
        follows(
                "ALTER TABLE t ADD b int DEFAULT 4; UPDATE t SET a = 'b' WHERE id = 1; ALTER TABLE t DROP a; DELETE FROM t WHERE id = 2",
                "id, a, b=4 key []",
                "id, b key []");
        source.execute("ALTER TABLE t ADD c int DEFAULT 1");
        replica.follow();
        copies("ALTER TABLE t DROP c, ADD c int; UPDATE t SET b = 5; ALTER TABLE t DROP c", "place of c");
        follows("ALTER TABLE t ADD PRIMARY KEY (id), REPLICA IDENTITY DEFAULT; UPDATE t SET b = 0", "id!, b");
    }

    @Test
    void partitionsChangeTogetherWhateverTheirOrder() throws Exception {
        start(PARTITIONED);
        follows(
                "ALTER TABLE t ADD n int DEFAULT 3; ALTER TABLE t RENAME a TO c; INSERT INTO t VALUES (2), (12)",
                "id!, c, b, n=3 {a=c}");
        source.execute(
                "ALTER TABLE t ADD m int DEFAULT 4; CREATE TABLE t3 PARTITION OF t FOR VALUES FROM (20) TO (30)");
        tap.publish();
        follows("INSERT INTO t VALUES (21)", "id!, c, b, n, m=4");
        copies(
                "ALTER TABLE t RENAME b TO x; ALTER TABLE t RENAME c TO b; ALTER TABLE t RENAME x TO c; UPDATE t SET n = 0",
                "place of c");
        copies("ALTER TABLE t ALTER n TYPE int USING id", "column n was altered");
    }

    @Test
    void onlyTheColumnsThatTheJobReadsMatter() throws Exception {
        start(PLAIN, "n > 1", "id", "a");
        follows("ALTER TABLE t ADD r float8 DEFAULT random(); UPDATE t SET n = 3 - n");
        follows("ALTER TABLE t ALTER r TYPE text; ALTER TABLE t RENAME r TO s; INSERT INTO t VALUES (3, 'three', 3)");
        copies("ALTER TABLE t ALTER n TYPE int USING n + 1", "column n was altered");
        copies("ALTER TABLE t RENAME n TO m; ALTER TABLE t ADD n int DEFAULT 0", "column n, which the job names");
        copies("ALTER TABLE t DROP a; ALTER TABLE t RENAME s TO a", "column a, which the job names");
    }

    @Test
    void aRowIsNotReadAgainUnderNamesThatHaveChanged() throws Exception {
        start("""
                CREATE TABLE t (id int PRIMARY KEY, n int, a text, b text); ALTER TABLE t ALTER a SET STORAGE EXTERNAL;
                INSERT INTO t VALUES (1, 0, repeat('a', 3000), 'b')""", "n > 0");
        copies("""
                UPDATE t SET n = 1; ALTER TABLE t RENAME a TO x; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME x TO b""", "read again");
        copies("UPDATE t SET n = 2; ALTER TABLE t DROP a", "read again");
    }

    @Test
    void generatedColumnsStayRightAsOthersChange() throws Exception {
        start(PLAIN + "; ALTER TABLE t ADD twice int GENERATED ALWAYS AS (n * 2) STORED");
        follows(
                "ALTER TABLE t ADD b int; ALTER TABLE t RENAME twice TO g; UPDATE t SET n = 5",
                "id!, a, n, g, b=NULL {twice=g}");
        follows("ALTER TABLE t RENAME n TO m; UPDATE t SET m = 4", "id!, a, m, g, b {n=m}");
        follows("ALTER TABLE t RENAME m TO n", "id!, a, n, g, b {m=n}");
        copies("ALTER TABLE t ALTER g DROP EXPRESSION; UPDATE t SET g = 1", "formula of its column g");
        copies(
                "ALTER TABLE t ADD h int GENERATED ALWAYS AS (n + 1)" + (version() >= 18 ? "" : " STORED"),
                "generated column h");
        follows("ALTER TABLE t DROP h; UPDATE t SET n = 6", "id!, a, n, g, b");
        if (version() >= 18) {
            follows(
                    "ALTER TABLE t ADD z int; ALTER TABLE t ADD CONSTRAINT later NOT NULL z NOT VALID",
                    "id!, a, n, g, b, z=NULL");
        }
    }

    @Test
    void theShapeChangesWithTheStructureButTheMarkDoesNot() throws Exception {
        start(
                PLAIN
                        + "; CREATE TYPE mood AS ENUM ('sad'); CREATE TYPE other AS ENUM (); ALTER TABLE t ADD s serial, ADD m mood[]");
        String mark = tap.publish().get("t");
        String shape = replica.shape();
        for (String harmless : List.of(
                "INSERT INTO t VALUES (3, 'x', 3)",
                "VACUUM (FREEZE, ANALYZE)",
                "GRANT SELECT ON t TO PUBLIC",
                "CREATE INDEX ON t (a)",
                "REINDEX TABLE CONCURRENTLY t",
                "ALTER TYPE other ADD VALUE 'x'")) {
            source.execute(harmless);
            assertThat(replica.shape()).as(harmless).isEqualTo(shape);
        }
        for (String change : List.of(
                "ALTER TABLE t ALTER n SET DEFAULT 1",
                "ALTER TABLE t ALTER n SET DEFAULT 2",
                "ALTER TABLE t ALTER n SET NOT NULL",
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (n)",
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "ALTER TYPE mood ADD VALUE 'glad'",
                "ALTER TYPE mood RENAME TO feeling",
                "TRUNCATE t")) {
            source.execute(change);
            assertThat(replica.table().present(shape)).as(change).isEmpty();
            shape = replica.shape();
        }
        assertThat(tap.publish().get("t")).isEqualTo(mark);
    }

    @Test
    void aLockedTableFailsAtOnceAndAlone() throws Exception {
        start(PLAIN + "; ALTER TABLE t ADD s serial");
        String shape = replica.shape();
        try (Connection migration = open(source, "ALTER TABLE t ADD b int; ALTER SEQUENCE t_s_seq RENAME TO s")) {
            source.execute("CREATE TABLE other (id int)");
            assertThat(replica.shape()).isEqualTo(shape);
            assertThatThrownBy(() -> replica.table().present(shape))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(failure.getSQLState()).isEqualTo(PgErrors.LOCKED));
            migration.commit();
        }
        assertThat(replica.follow()).containsExactly("id!, a, n, s!, b=NULL");
    }

    @Test
    void tablesAndColumnsAreKnownUnderNewNames() throws Exception {
        start(PLAIN);
        Structure first = replica.structure;
        copies("ALTER TABLE t RENAME a TO b; ALTER TABLE t DROP n, ADD n float8 DEFAULT random()", "rewritten");
        Succession related = tap.log.relate(first, replica.structure);
        assertThat(related.renamed()).isEqualTo(Map.of("a", "b"));
        assertThat(related.added()).containsOnlyKeys("n");

        String shape = replica.shape();
        source.execute(
                "CREATE SCHEMA moved; ALTER TABLE t SET SCHEMA moved; CREATE TABLE t (id int PRIMARY KEY, a text)");
        assertThat(tap.log.successors(Map.of(LogTap.path("t"), first)).values())
                .singleElement()
                .hasToString("moved.t");
        assertThat(replica.table().present(shape)).isEmpty();
        Structure other = new Replica(tap, LogTap.part("t", "")).structure;
        assertThat(tap.log.relate(replica.structure, other).renamed()).isEmpty();
        source.execute("DROP TABLE moved.t");
        assertThat(tap.log.successors(Map.of(LogTap.path("t"), first))).isEmpty();
    }

    @Test
    void aLineageOfALaterReleaseIsRefusedAndStillLetsATableBeCopied() throws Exception {
        start(PLAIN);
        Structure known = replica.structure;
        replica.structure = new Structure(known.schema(), known.lineage().replace("\"format\":1", "\"format\":2"));
        assertThatThrownBy(replica::table).isInstanceOf(Refusal.class).hasMessageContaining("later release");
        assertThat(tap.log.relate(replica.structure, known).added()).isEmpty();
    }
}
