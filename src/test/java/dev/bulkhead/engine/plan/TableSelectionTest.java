package dev.bulkhead.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableSelectionTest {

    private final TestDatabase source = TestDatabase.h2();
    private final TestDatabase sink = TestDatabase.h2();
    private final TestJob job = TestJob.between(source, sink);

    @BeforeEach
    void createTables() {
        source.execute("CREATE SCHEMA archive; CREATE VIEW report AS SELECT 1 AS id");
        for (String table : List.of("orders", "log_a", "log_b", "archive.orders")) {
            source.execute(
                    "CREATE TABLE " + table + " (id int PRIMARY KEY); INSERT INTO " + table + " VALUES (1), (2), (3)");
        }
    }

    private List<String> copied() {
        return job.succeed().tables().stream()
                .map(table -> table.table() + " " + table.rowsWritten())
                .toList();
    }

    @Test
    void aNameBeatsAGlobAndSettingsBeatNone() {
        job.set("source.tables", "['*', {name: 'LOG_?', where: 'id > 1'}, {name: LOG_B, where: 'id > 2'}]");
        assertThat(copied()).containsExactly("PUBLIC.LOG_A 2", "PUBLIC.LOG_B 1", "PUBLIC.ORDERS 3");
    }

    @Test
    void excludeHasTheLastWordAndAViewNeedsItsName() {
        job.set("source.tables", "['*.*', LOG_A, REPORT]").set("source.exclude", "['LOG_*', 'ARCHIVE.*']");
        assertThat(copied()).containsExactly("PUBLIC.ORDERS 3", "PUBLIC.REPORT 1");
    }

    @Test
    void aGlobThatMatchesNothingIsMentioned() {
        job.set("source.tables", "['log*']");
        assertThat(copied()).isEmpty();
        assertThat(job.warnings()).hasSize(2).first().asString().startsWith("No table matches log*");
    }

    @Test
    void aTableThatIsRuledOutEndsAFailFastJobBeforeAnythingIsWritten() {
        JobReport report = job.set("multi_table.failure_policy", "FAIL_FAST").run();
        assertThat(report.failedFast()).isTrue();
        assertThat(report.failures())
                .extracting(failure -> failure.table().toString())
                .containsExactly("ARCHIVE.ORDERS", "PUBLIC.ORDERS");
        assertThat(sink.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                .isEmpty();
    }
}
