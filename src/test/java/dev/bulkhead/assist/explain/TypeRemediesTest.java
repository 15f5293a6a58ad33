package dev.bulkhead.assist.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.Cause;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.Mending;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import org.junit.jupiter.api.Test;

/** The remedies that give a column a type, carried out as they are printed. */
class TypeRemediesTest {
    private final TestDatabase source = PostgresServer.shared().database();
    private final TestDatabase sink = PostgresServer.shared().database();
    private final TestJob job = TestJob.between(source, sink);

    @Test
    void aMissingColumnBringsTheTypesThatTheSinkLacks() {
        source.execute("""
                CREATE SCHEMA kinds; CREATE TYPE kinds.mood AS ENUM ('sad', 'it''s fine'); CREATE DOMAIN age AS int CHECK (VALUE > 0);
                CREATE TYPE size AS ENUM ('s'); CREATE TABLE t (id int PRIMARY KEY, m kinds.mood[], a age, s size);
                INSERT INTO t VALUES (1, '{sad}', 3, 's'); CREATE TABLE u (LIKE t)""");
        sink.execute("CREATE TYPE size AS ENUM ('s'); CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE u (id int)");
        assertThat(job.failures()).hasSize(2);

        Mending.of(job).run(Cause.MISSING_COLUMN, "ADD COLUMN", sink);

        job.succeed();
        assertThat(sink.rows("TABLE t")).containsExactly("1|{sad}|3|s");
        assertThatThrownBy(() -> sink.execute("UPDATE t SET a = 0")).hasStackTraceContaining("age_check");
    }

    @Test
    void aTypeOrSchemaThatTheUserMayNotCreateIsMadeByAnAdministrator() {
        String user = "tenant_" + sink.name();
        source.execute("CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t AS SELECT 'sad'::mood AS m");
        sink.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE ROLE " + user + " LOGIN");
        TestJob tenant = TestJob.between(source, sink.as(user)).text("sink.schema", "mine");

        tenant.failures();
        Mending.of(tenant).run(Cause.NO_PRIVILEGE, "CREATE SCHEMA", sink);
        tenant.failures();
        Mending.of(tenant).run(Cause.NO_TYPE, "CREATE TYPE", sink);

        tenant.succeed();
        assertThat(sink.rows("TABLE mine.t")).containsExactly("sad");
    }

    @Test
    void aChosenTypeThatDoesNotExistIsChosenAnew() {
        source.execute("CREATE TABLE t AS SELECT 'a'::text AS v");
        job.set("sink.types", "{text: txet}").failures();

        Mending.of(job).says(Cause.NO_TYPE, "sink.types");

        job.set("sink.types", "{text: varchar}").succeed();
    }

    @Test
    void aNewTypeCutsNoValueUnsaid() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(3)); INSERT INTO t VALUES (1, 'abc')");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (2, 123456)");
        job.failures();
        Mending mending = Mending.of(job);

        assertThatThrownBy(() -> mending.run(Cause.NARROW_COLUMN, "TYPE", sink)).hasStackTraceContaining("too long");

        sink.execute("UPDATE t SET v = 123");
        mending.run(Cause.NARROW_COLUMN, "TYPE", sink);
        job.succeed();
        assertThat(sink.rows("SELECT v FROM t ORDER BY id")).containsExactly("abc", "123");
    }

    @Test
    void aBooleanBecomesANumber() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v smallint); INSERT INTO t VALUES (1, 7)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, v boolean); INSERT INTO t VALUES (2, true)");
        job.failures();

        Mending.of(job).run(Cause.NARROW_COLUMN, "TYPE", sink);

        job.succeed();
        assertThat(sink.rows("SELECT v FROM t ORDER BY id")).containsExactly("7", "1");
    }

    @Test
    void aModifiedMySqlColumnKeepsAllElse() {
        TestDatabase mysql = MariaDbServer.shared().database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(20)); INSERT INTO t VALUES (1, 'rather long')");
        mysql.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(4) COLLATE latin1_bin NOT NULL DEFAULT 'a''b' COMMENT 'c' CHECK (v <> ''))");
        String before = mysql.value("SHOW CREATE TABLE t");
        TestJob across = TestJob.between(source, mysql);
        across.failures();

        Mending.of(across).run(Cause.NARROW_COLUMN, "MODIFY", mysql);

        assertThat(mysql.value("SHOW CREATE TABLE t")).isEqualTo(before.replace("varchar(4)", "varchar(20)"));
        across.succeed();
    }
}
