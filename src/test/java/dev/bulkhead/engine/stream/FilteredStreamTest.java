package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.letters.Fate;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.TestLetters;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes through a transform that filters, and fails for some rows. */
class FilteredStreamTest extends StreamCase {

    private static final String QUERY = "SELECT id, 100 / n AS share, note FROM t WHERE n < 5";

    @BeforeEach
    void filter() {
        source.execute("UPDATE a SET n = 1; UPDATE b SET n = 1; UPDATE loose SET n = 1");
        job.set("transforms", "[{type: sql, except: b, query: '" + QUERY + "'}]");
    }

    private void awaitFiltered(String table) {
        job.await(table, TableState.STREAMING);
        job.until(() -> assertThat(Followed.sorted(sink, table))
                .as("%s", job.job().announced())
                .isEqualTo(Followed.sorted(
                        source, "(SELECT id, 100 / n, note FROM " + table + " WHERE n < 5 AND n <> 0) q")));
    }

    @Test
    void aRowThatEntersTheFilterArrivesWholeAndOneThatLeavesItGoes() {
        source.execute("""
                ALTER TABLE a ALTER note SET STORAGE EXTERNAL;
                UPDATE a SET n = 9, note = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 500) g) WHERE id <= 3""");
        job.start();
        awaitFiltered("a");
        awaitFiltered("loose");

        source.execute("""
                UPDATE a SET n = 2 WHERE id = 1; UPDATE a SET n = 2, id = -2 WHERE id = 2; UPDATE a SET n = NULL WHERE id = 50;
                UPDATE a SET n = 7, id = -60 WHERE id = 60; UPDATE loose SET n = 7 WHERE id <= 9; UPDATE loose SET n = 2 WHERE id <= 3""");

        awaitFiltered("a");
        awaitFiltered("loose");
        assertThat(sink.value("SELECT count(*), max(length(note)) FROM a")).isEqualTo("97|16000");
    }

    @Test
    void aFailingRowQuarantinesItsTableUntilItIsMendedAtTheSource() {
        job.start();
        awaitFiltered("a");

        source.execute("UPDATE a SET n = 0 WHERE id = 7;" + add("a", 101, 110, 2) + add("b", 101, 110, 0));

        TableFailure failure = job.await("a", TableState.QUARANTINED).failure();
        assertThat(failure.phase()).isEqualTo(Phase.TRANSFORM);
        assertThat(failure.pluginName()).isEqualTo("sql");
        assertThat(failure.message()).startsWith("transform 1 (sql) failed for column share of the row with id = 7: ");
        job.awaitSame("b");
        source.execute("UPDATE a SET n = 4 WHERE id = 7");
        awaitFiltered("a");
    }

    @Test
    void lettersOfFailingRowsGoWithTheirRowsWithoutAFreshCopy() throws Exception {
        TestLetters letters = TestLetters.of(job.job());
        source.execute("UPDATE a SET n = 0 WHERE id = 51; UPDATE loose SET n = 0 WHERE id = 61");
        job.start();
        awaitFiltered("a");
        awaitFiltered("loose");
        String untouched = version("loose");

        source.execute(add("a", 101, 102, 0) + add("loose", 201, 202, 0));
        job.until(() -> assertThat(letters.ids()).containsExactly(51, 61, 101, 102, 201, 202));
        assertThat(letters.list()).allSatisfy(seen -> {
            assertThat(seen.letter().reason().stage()).isEqualTo(Phase.TRANSFORM);
            assertThat(seen.letter().reason().pluginType()).isEqualTo("transform");
            assertThat(seen.values().get(1)).isEqualTo("?");
        });
        assertThat(job.control().replayLetters()).hasSize(6).allMatch(replayed -> replayed.fate() == Fate.LEFT);
        source.execute("""
                UPDATE a SET n = 2 WHERE id = 51; UPDATE a SET n = 9 WHERE id = 101; DELETE FROM a WHERE id = 102;
                UPDATE loose SET n = 2 WHERE id = 61; UPDATE loose SET n = 9 WHERE id = 201; DELETE FROM loose WHERE id = 202""");

        job.until(() -> assertThat(letters.ids()).isEmpty());
        awaitFiltered("a");
        awaitFiltered("loose");
        assertThat(version("loose")).isEqualTo(untouched);
    }

    @Test
    void aNewColumnDoesNotDisturbAFilterButANewMeaningOfItsColumnDoes() {
        job.start();
        awaitFiltered("a");
        String untouched = version("a");

        source.execute("ALTER TABLE a ADD m int DEFAULT 2; UPDATE a SET n = 2 WHERE id = 50");
        awaitFiltered("a");
        assertThat(version("a")).isEqualTo(untouched);
        source.execute(
                "UPDATE a SET m = 9 WHERE id > 90; BEGIN; ALTER TABLE a RENAME n TO was; ALTER TABLE a RENAME m TO n; COMMIT");

        awaitFiltered("a");
    }

    @Test
    void equalRowsWithoutAKeyThatFailHaveALetterEach() {
        TestLetters letters = TestLetters.of(job.job());
        job.start();
        awaitFiltered("loose");

        source.execute("INSERT INTO loose SELECT 200, 0, 'x' FROM generate_series(1, 3)");
        job.until(() -> assertThat(letters.ids()).containsExactly(200, 200, 200));

        source.execute("UPDATE loose SET n = 1 WHERE ctid = (SELECT min(ctid) FROM loose WHERE id = 200)");
        job.until(() -> assertThat(letters.ids()).containsExactly(200, 200));
        awaitFiltered("loose");
    }

    @Test
    void randomChangesEndInTheFilteredSourceAndALetterForEachFailingRow() {
        TestLetters letters = TestLetters.of(job.job());
        job.start();
        Random random = new Random(8);

        for (int round = 0; round < 60; round++) {
            StringBuilder script = new StringBuilder();
            for (String table : List.of("a", "loose")) {
                for (int step = 0; step < 5; step++) {
                    int id = random.nextInt(1, 25);
                    int other = random.nextInt(1, 25);
                    int n = random.nextInt(8);
                    script.append(
                            switch (random.nextInt(4)) {
                                case 0 -> "DELETE FROM %s WHERE id = %d;".formatted(table, id);
                                case 1 ->
                                    "INSERT INTO %s VALUES (%d, %d, 'x') ON CONFLICT DO NOTHING;"
                                            .formatted(table, id, n);
                                case 2 -> "UPDATE %s SET n = %d WHERE id = %d;".formatted(table, n, id);
                                default ->
                                    "UPDATE %1$s SET id = %2$d, n = %3$d WHERE id = %4$d AND %2$d NOT IN (SELECT id FROM %1$s);"
                                            .formatted(table, other, n, id);
                            });
                }
            }
            source.execute(script.toString());
            if (round == 30) {
                job.stop();
            } else if (round == 40) {
                job.start();
            }
        }

        awaitFiltered("loose");
        List<Integer> failing =
                source
                        .rows("SELECT id FROM a WHERE n = 0 UNION ALL SELECT id FROM loose WHERE n = 0 ORDER BY 1")
                        .stream()
                        .map(Integer::valueOf)
                        .toList();
        job.until(() -> assertThat(letters.ids()).isNotEmpty().isEqualTo(failing));
        // A row whose update has failed keeps its earlier version.
        job.until(() -> assertThat(sink.rows("SELECT * FROM a WHERE id NOT IN ("
                        + source.value("SELECT coalesce(string_agg(id::text, ','), '0') FROM a WHERE n = 0")
                        + ") ORDER BY id"))
                .isEqualTo(source.rows("SELECT id, 100 / n, note FROM a WHERE n BETWEEN 1 AND 4 ORDER BY id")));
    }
}
