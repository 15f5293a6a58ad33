package dev.bulkhead.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class TestServersTest {

    @Test
    void everyKindOfDatabaseRunsScriptsAndShowsRows() {
        for (TestDatabase database : List.of(
                PostgresServer.shared().database(),
                MariaDbServer.shared().database(),
                TestDatabase.h2(),
                TestDatabase.hsqldb())) {
            database.execute("CREATE TABLE t (a int, b varchar(9)); INSERT INTO t VALUES (1, 'x;y'), (2, NULL);");
            assertThat(database.rows("SELECT * FROM t ORDER BY a")).containsExactly("1|x;y", "2|NULL");
            assertThatThrownBy(() -> database.execute("DELETE FROM t; DELETE FROM absent"))
                    .isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void postgresKeepsItsDataOverARestartAndHandsItToAReplica() {
        try (PostgresServer server = PostgresServer.startWithTls()) {
            TestDatabase database = server.database();
            database.execute("CREATE TABLE t AS SELECT 7 AS a");
            server.stop();
            server.start();
            assertThat(database.value("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))
                    .isEqualTo("t");
            try (PostgresServer replica = server.replica()) {
                assertThat(replica.database(database.name()).value("SELECT a, pg_is_in_recovery() FROM t"))
                        .isEqualTo("7|t");
            }
        }
    }

    @Test
    void mariaDbKeepsItsDataOverARestart() {
        try (MariaDbServer server = MariaDbServer.startWithTls()) {
            TestDatabase database = server.database();
            database.execute("CREATE TABLE t AS SELECT 7 AS a");
            server.stop();
            server.start();
            assertThat(database.value("SELECT a, @@have_ssl FROM t")).isEqualTo("7|YES");
        }
    }
}
