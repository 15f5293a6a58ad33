package dev.bulkhead.bench.data;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContentsTest {

    private static final Tables TABLES = new Tables(2, 60);

    private static Contents source;
    private static TestDatabase sink;

    @BeforeAll
    static void digestTheSource() throws SQLException {
        sink = PostgresServer.shared().database();
        refill();
        source = Contents.of(sink, TABLES.names());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t2 WHERE id = 7",
                "UPDATE t2 SET id = 61 WHERE id = 7",
                "UPDATE t2 SET quantity = 15 - quantity WHERE id IN (7, 8)",
                "UPDATE t2 SET price = price + 0.01 WHERE id = 7",
                "UPDATE t2 SET title = title || ' ' WHERE id = 7",
                "UPDATE t2 SET remark = '' WHERE remark IS NULL",
                "UPDATE t2 SET active = NOT active WHERE id = 7",
                "UPDATE t2 SET created = created + interval '1 microsecond' WHERE id = 7",
                "UPDATE t2 SET weight = weight::real WHERE id = 8",
                "ALTER TABLE t2 DROP CONSTRAINT t2_pkey"
            })
    void theBenchmarkRefusesACopyWithOneFlaw(String flaw) throws SQLException {
        refill();
        source.requireIn(sink, "The peer");

        sink.execute(flaw);

        assertThatThrownBy(() -> source.requireIn(sink, "The peer")).hasMessageStartingWith("The peer left t2 with");
    }

    private static void refill() throws SQLException {
        Tables.forEach(
                sink,
                TABLES.names(),
                table -> String.join(
                        "; ",
                        "DROP TABLE IF EXISTS " + table,
                        Dialect.POSTGRES.create(table),
                        Dialect.POSTGRES.fill(table, 1, TABLES.rows())));
    }
}
