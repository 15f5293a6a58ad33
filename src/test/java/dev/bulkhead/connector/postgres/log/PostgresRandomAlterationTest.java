package dev.bulkhead.connector.postgres.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Few names and few types, so that columns keep being mistakable for each other. */
class PostgresRandomAlterationTest extends LogCase {
    private static final int ROUNDS = Integer.getInteger("bulkhead.rounds", 20);
    private static final List<String> NAMES = List.of("a", "b", "c", "d");

    /** The source refuses this unless the table has one. */
    private static final String KEEPS_AN_IDENTITY = "UPDATE t SET id = id WHERE random() > 1";

    private final Random random = new Random(Long.getLong("bulkhead.seed", 5));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (id int PRIMARY KEY, a int, b int)",
                "CREATE TABLE t (a int, id int, b text); ALTER TABLE t REPLICA IDENTITY FULL",
                """
                CREATE TABLE t (id int PRIMARY KEY, a int, b int) PARTITION BY RANGE (id);
                CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (4);
                CREATE TABLE t2 (b int, a int, id int NOT NULL); ALTER TABLE t ATTACH PARTITION t2 DEFAULT"""
            })
    void whateverIsFollowedWithoutACopyEqualsOne(String table) throws Exception {
        source.execute(table + "; INSERT INTO t (id, a, b) SELECT n, n, -n FROM generate_series(0, 5) n");
        tap.select("t").start();
        Replica replica = new Replica(tap, LogTap.part("t", ""));
        int followed = 0;
        try (Connection connection = source.connect()) {
            for (int round = 0; round < ROUNDS; round++) {
                List<String> done = new ArrayList<>();
                for (int left = 2 + random.nextInt(7); left > 0; ) {
                    left -= attempt(connection, random.nextInt(5) < 2 ? change() : alteration(), done);
                }
                try {
                    List<String> story = replica.follow();
                    followed += story.isEmpty() || String.join("", story).contains("copy: ") ? 0 : 1;
                } catch (AssertionError | RuntimeException failure) {
                    throw new AssertionError(done.stream().collect(joining(";\n", "after\n", "")), failure);
                }
            }
        }
        assertThat(followed).isGreaterThan(ROUNDS / 5);
    }

    private static int attempt(Connection connection, String statement, List<String> done) throws SQLException {
        try {
            Sql.execute(connection, statement.startsWith("ALTER") ? statement + "; " + KEEPS_AN_IDENTITY : statement);
            done.add(statement);
            return 1;
        } catch (SQLException refused) {
            if (!List.of("22", "23", "42", "55").contains(PgErrors.family(refused))) {
                throw refused;
            }
            return 0;
        }
    }

    private String change() {
        int id = random.nextInt(8);
        String value = random.nextInt(4) == 0 ? "NULL" : "'" + random.nextInt(100) + "'";
        return pick(List.of(
                "INSERT INTO t (id, " + pick(NAMES) + ") VALUES (" + id + ", " + value + ")",
                "UPDATE t SET " + pick(NAMES) + " = " + value + " WHERE id = " + id,
                "UPDATE t SET " + pick(NAMES) + " = " + value + " WHERE id <> " + id,
                "DELETE FROM t WHERE id = " + id));
    }

    private String alteration() {
        String column = pick(NAMES);
        String type = pick(List.of("int", "int", "varchar(5)", "text"));
        String key = pick(List.of("id", "id, " + column));
        return random.nextInt(25) == 0
                ? "VACUUM FULL t"
                : "ALTER TABLE t "
                        + pick(List.of(
                                "ADD " + column + " " + type,
                                "ADD " + column + " " + type + " DEFAULT '" + random.nextInt(100) + "'",
                                "DROP " + column + ", ADD " + pick(NAMES) + " " + type,
                                "DROP " + column,
                                "RENAME " + column + " TO " + pick(NAMES),
                                "RENAME " + column + " TO " + pick(NAMES),
                                "RENAME " + column + " TO " + pick(NAMES),
                                "ALTER " + column + pick(List.of(" SET", " DROP")) + " NOT NULL",
                                "ALTER " + column + pick(List.of(" TYPE text", " TYPE int USING id")),
                                "DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (" + key + ")"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
