package dev.bulkhead.routing.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SummaryTableTest {

    private final TestDatabase source = TestDatabase.h2();

    private TestJob job() {
        source.execute("CREATE TABLE good (id int PRIMARY KEY); INSERT INTO good VALUES (1), (2)");
        return TestJob.between(source, TestDatabase.h2()).set("source.tables", "[GOOD, \"it's :gone\"]");
    }

    static Stream<TestDatabase> databases() {
        return Stream.of(
                PostgresServer.shared().database(),
                MariaDbServer.shared().database(),
                TestDatabase.h2(),
                TestDatabase.hsqldb());
    }

    @ParameterizedTest
    @MethodSource("databases")
    void everyRunAddsARowForItselfAndOneForEachFailedTable(TestDatabase log) {
        TestJob job = job().text("summary.url", log.url())
                .text("summary.user", log.user())
                .set("summary.table", "runs");
        job.run();
        job.run();
        assertThat(job.warnings()).noneMatch(warning -> warning.contains("summary"));
        assertThat(log.rows("SELECT job, status, rows_written, tables_failed, table_path, phase FROM runs"))
                .containsExactlyInAnyOrder(
                        "test|FAILED|2|1|NULL|NULL", "test|FAILED|2|1|PUBLIC.it's :gone|discovery",
                        "test|FAILED|2|1|NULL|NULL", "test|FAILED|2|1|PUBLIC.it's :gone|discovery");
    }

    @ParameterizedTest
    @MethodSource("databases")
    void theDefaultTableWorksEverywhere(TestDatabase log) {
        TestJob job = job().text("summary.url", log.url()).text("summary.user", log.user());
        job.run();
        assertThat(job.warnings()).isEmpty();
    }

    @Test
    void anUnreachableSummaryDatabaseIsAWarning() {
        TestDatabase log = PostgresServer.shared().database();
        TestJob job = job().text("summary.url", log.url() + "_absent").text("summary.user", log.user());
        assertThat(job.run().error()).isNull();
        assertThat(job.warnings()).singleElement().asString().contains("summary was not added", "_absent");
    }
}
