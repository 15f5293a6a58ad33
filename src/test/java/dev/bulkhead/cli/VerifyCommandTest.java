package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {

    private final TestDatabase source = TestDatabase.h2();
    private final TestDatabase sink = TestDatabase.h2();

    @TempDir
    Path folder;

    private Path job;

    @BeforeEach
    void copied() throws IOException {
        source.execute("""
                CREATE TABLE fine (id int PRIMARY KEY) AS VALUES 1, 2;
                CREATE TABLE words (word varchar PRIMARY KEY, n int) AS SELECT 'w' || x, x FROM system_range(1, 30)""");
        job = Files.writeString(
                folder.resolve("shop.yaml"), """
                state.dir: %s
                source: {url: '%s', user: sa}
                sink: {url: '%s', user: sa}
                """.formatted(folder.resolve("state"), source.url(), sink.url()));
        Invocation.of("run", job).expect(0);
    }

    @Test
    void namesTheFirstKeysAsTextAndCountsTheRest() {
        assertThat(Invocation.of("verify", job).expect(0).out()).contains("shop EQUAL: 2 of 2 tables equal; 32 rows");
        sink.execute(
                "DELETE FROM words WHERE n > 5; INSERT INTO words VALUES (char(27) || '[2J', 0); UPDATE words SET n = 0 WHERE n = 1");

        assertThat(Invocation.of("verify", job).expect(3).out())
                .contains(
                        "PUBLIC.WORDS: 25 missing, 1 extra, 1 different (the source has 30 rows)",
                        "missing    and 15 more",
                        "extra      WORD='\\u001b[2J'",
                        "different  WORD=w1 in N",
                        "shop DIFFERENT: 1 of 2 tables equal, 1 different");
        assertThat(Invocation.of("verify", job, "--repair").expect(0).out())
                .contains("PUBLIC.WORDS: repaired 25 missing", "shop REPAIRED");
    }

    @Test
    void jsonStandsAlone() {
        sink.execute("UPDATE words SET n = 0 WHERE n = 1; DROP TABLE fine");

        assertThat(Invocation.of("verify", job, "--json").expect(3).out())
                .hasLineCount(1)
                .startsWith("{\"job\":\"shop\",\"status\":\"FAILED\",\"error\":null,")
                .contains(
                        "{\"kind\":\"different\",\"key\":{\"WORD\":\"w1\"},\"columns\":[\"N\"],\"rows\":1}",
                        "\"message_summary\":\"the sink has no table PUBLIC.FINE\"");
    }

    @Test
    void tablesLimitsItAndMustMatch() {
        sink.execute("DELETE FROM words");

        assertThat(Invocation.of("verify", job, "--tables", "F*", "--repair")
                        .expect(0)
                        .out())
                .contains("1 of 1 table equal");

        assertThat(sink.rows("TABLE words")).isEmpty();
        assertThat(Invocation.of("verify", job, "--tables", "none*").expect(2).err())
                .contains("matches none");
        Invocation.of("verify", job, "--tables", "a.b.c").expect(2);
    }

    @Test
    void aRepairLeavesTheLastRunsStatus() {
        String before = Invocation.of("status", job).expect(0).out();

        Invocation.of("verify", job, "--repair").expect(0);

        assertThat(Invocation.of("status", job).expect(0).out()).isEqualTo(before);
    }

    @Test
    void onlyARepairNeedsTheStateFolder() throws IOException {
        try (StateFolder unused = StateFolder.lock(folder.resolve("state"))) {
            Invocation.of("verify", job).expect(0);
            Invocation.of("verify", job, "--repair").expect(2);
        }
    }

    @Test
    void anEndThatCannotBeReachedIsASharedFailure() {
        assertThat(Invocation.of("verify", job, "--set", "sink.user=nobody")
                        .expect(1)
                        .err())
                .contains("The sink failed");
    }
}
