package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ExplainStreamTest extends StreamedCase {
    @Test
    void aRunningJobsTablesHealByThePrintedStatements() throws IOException {
        Files.writeString(
                job,
                "multi_table.heal_interval: 200ms\nschema_changes.behavior: QUARANTINE\n",
                StandardOpenOption.APPEND);
        source.execute("CREATE TABLE keyless AS TABLE keyed; CREATE UNLOGGED TABLE fleeting (id int PRIMARY KEY)");
        launch();
        awaitStatus("2 of 4 tables streaming");
        source.execute("ALTER TABLE keyed ADD extra int; UPDATE keyed SET extra = 1 WHERE id = 1");
        awaitStatus("1 of 4 tables streaming");
        List.of("has no replica identity", "is unlogged", "the target needs").forEach(this::awaitStatus);

        String explanation = mend();

        assertThat(explanation)
                .contains(
                        "REPLICA IDENTITY FULL;",
                        "SET LOGGED;",
                        "ADD COLUMN \"extra\" integer;",
                        "probes its failed tables");
        Invocation.of("retry", job);
        awaitStatus("RUNNING: 4 of 4 tables streaming");
    }

    @Test
    void aTableThatItsUserCannotPublishIsAddedByItsOwner() throws IOException {
        String user = "follower_" + source.name();
        source.execute("CREATE ROLE " + user + " LOGIN REPLICATION; GRANT CREATE ON DATABASE " + source.name() + " TO "
                + user + "; ALTER TABLE keyed OWNER TO " + user + "; GRANT SELECT ON loose TO " + user);
        Files.writeString(
                job,
                Files.readString(job).replaceFirst("user: admin", "user: " + user)
                        + "multi_table.heal_interval: 200ms\n");
        launch();
        awaitStatus("1 of 2 tables streaming");
        awaitStatus("is not in the publication");

        assertThat(mend()).contains("ALTER PUBLICATION");

        Invocation.of("retry", job);
        awaitStatus("RUNNING: 2 of 2 tables streaming");
    }

    private void launch() {
        run = CompletableFuture.supplyAsync(
                () -> Invocation.of("run", job), task -> new Thread(task, "test-job").start());
    }

    /** Runs every printed statement where the explanation says, and returns that. */
    private String mend() {
        String explanation = Invocation.of("explain", job).expect(0).out();
        TestDatabase end = source;
        for (String line : explanation.lines().map(String::strip).toList()) {
            end = line.startsWith("At the source") ? source : line.startsWith("At the sink") ? sink : end;
            if (line.endsWith(";")) {
                end.execute(line);
            }
        }

        return explanation;
    }
}
