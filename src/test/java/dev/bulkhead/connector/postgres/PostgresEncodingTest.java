package dev.bulkhead.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostgresEncodingTest extends PostgresCase {

    private String latin1Url() {
        sink.execute("CREATE DATABASE " + sink.name() + "_latin1 TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
        return sink.url() + "_latin1";
    }

    @Test
    void textSurvivesAnotherEncodingAndWhatItLacksFailsItsRow() {
        source.execute("""
                CREATE TABLE western (id int PRIMARY KEY, word text); INSERT INTO western VALUES (1, 'größe');
                CREATE TABLE eastern (id int PRIMARY KEY, word text); INSERT INTO eastern VALUES (1, 'a'), (2, '大')""");
        String latin1 = latin1Url();

        Map<String, TableFailure> failures = job().text("sink.url", latin1).failures();
        job().text("source.url", latin1).succeed();

        assertThat(failures).containsOnlyKeys("eastern");
        assertThat(failures.get("eastern").message()).startsWith("column word of the row with id=2: ");
        assertSameRows("western");
    }

    @Test
    void aNulFromAnotherDatabaseIsNamedByColumnAndKey() {
        TestDatabase h2 = TestDatabase.h2();
        h2.execute(
                "CREATE TABLE t (id int PRIMARY KEY, word varchar(9)); INSERT INTO t VALUES (1, 'a'), (2, 'a' || char(0) || 'b')");
        assertThat(TestJob.between(h2, sink).failures().get("T").message())
                .startsWith("column WORD of the row with ID=2: ");
    }
}
