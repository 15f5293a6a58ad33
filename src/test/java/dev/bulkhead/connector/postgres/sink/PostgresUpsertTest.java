package dev.bulkhead.connector.postgres.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.model.Phase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUpsertTest extends PostgresCase {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id int PRIMARY KEY",
                "id bigint PRIMARY KEY DEFERRABLE",
                "id int",
                "id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
            })
    void rowsAreMatchedByKeyWhateverIndexTheTargetHas(String key) {
        fill(source, 3000, "t");
        sink.execute(
                "CREATE TABLE t (" + key
                        + ", n int, note text); INSERT INTO t OVERRIDING SYSTEM VALUE VALUES (5, -1, 'stale'), (-5, -1, 'kept')");
        job().set("source.chunk_size", "64kB").succeed();
        assertSameRows("(SELECT * FROM t WHERE id > 0)");
        assertThat(sink.rows("SELECT note FROM t WHERE n < 0")).containsExactly("kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"('Ann')", "('ann'), ('ANN')"})
    void keysThatTheTargetCannotTellApartAreRefused(String incoming) {
        source.execute("CREATE TABLE t (name text PRIMARY KEY); INSERT INTO t VALUES " + incoming);
        sink.execute("CREATE EXTENSION citext; CREATE TABLE t (name citext PRIMARY KEY); INSERT INTO t VALUES ('ann')");
        assertThat(job().failures().get("t").message()).contains("for the same as");
    }

    @Test
    void anIdentityThatCannotBeUpdatedIsNotLeftStale() {
        fill(source, 3, "t");
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY (START 70), note text); INSERT INTO t (id) VALUES (2)");
        assertThat(job().failures().get("t").message()).contains("column n", "key 2");
    }

    @Test
    void aRefusedValueIsNamedByColumnAndKeyDeepInTheTable() {
        fill(source, 30_000, "t");
        source.execute("UPDATE t SET n = 40000 WHERE id = 29123");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, n smallint, note text)");
        assertThat(job().failures().get("t").message()).startsWith("column n of the row with id=29123: ");
    }

    @Test
    void aLargeTargetIsTruncatedAndKeepsItsView() {
        fill(source, 10, "t");
        fill(sink, 300_000, "t");
        sink.execute("CREATE VIEW v AS TABLE t");
        assertThat(job().set("sink.schema_save_mode", "RECREATE_SCHEMA")
                        .failures()
                        .get("t")
                        .phase())
                .isEqualTo(Phase.SAVE_MODE);
        job().set("sink.data_save_mode", "DROP_DATA").succeed();
        assertThat(sink.value("SELECT count(*), pg_relation_size('t') FROM v")).isEqualTo("10|8192");
    }
}
