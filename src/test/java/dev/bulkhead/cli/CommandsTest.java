package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {

    private static final String CONTINUE = "--set=multi_table.failure_policy=continue_other_tables";

    private final TestDatabase source = TestDatabase.h2();
    private final TestDatabase sink = TestDatabase.h2();

    @TempDir
    Path folder;

    private Path job;

    @BeforeEach
    void twoTables() throws IOException {
        source.execute(
                "CREATE TABLE fine (id int PRIMARY KEY) AS VALUES 1, 2; CREATE TABLE wide (id int PRIMARY KEY, n int)");
        job = Files.writeString(
                folder.resolve("shop.yaml"), """
                state.dir: %s
                source: {url: '%s', user: sa}
                sink: {url: '%s', user: sa}
                """.formatted(folder.resolve("state"), source.url(), sink.url()));
    }

    @Test
    void runCopiesAndStatusTellsOfIt() {
        assertThat(Invocation.of("status", job).expect(0).out()).contains("has not run yet");
        assertThat(Invocation.of("status", job, "--json").expect(0).out()).contains("\"NOT_STARTED\"");

        assertThat(Invocation.of("run", job).expect(0).out())
                .contains("shop FINISHED: 2 of 2 tables copied; 2 rows in");

        assertThat(sink.rows("SELECT * FROM fine")).containsExactly("1", "2");
        assertThat(Invocation.of("status", job).expect(0).out()).containsPattern("DONE +2  PUBLIC.FINE");
        assertThat(Invocation.of("status", folder.resolve("state"), "--json")
                        .expect(0)
                        .out())
                .hasLineCount(1)
                .contains("\"job\":\"shop\"", "\"status\":\"FINISHED\"", "\"table_path\":\"PUBLIC.FINE\"");
    }

    @Test
    void copyNeedsNoFile() {
        Invocation.of(
                        "copy",
                        source.url() + ";USER=sa",
                        sink.url() + ";USER=sa",
                        "--set",
                        "source.tables=F*",
                        "--set",
                        "state.dir=" + folder)
                .expect(0);

        assertThat(sink.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                .containsExactly("FINE");
    }

    @Test
    void anIsolatedFailureIsPrintedAtOnceAndAtTheEnd() {
        breakWide();

        Invocation run = Invocation.of("run", job, CONTINUE).expect(3);

        assertThat(run.err()).contains("failed: PUBLIC.WIDE (sink_init)");
        assertThat(run.out())
                .contains("1 table failed in sink_init", "PUBLIC.WIDE", "Target: untouched", "Hint: ", "summary.json");
        assertThat(Invocation.of("status", job).expect(0).out()).contains("QUARANTINED", "Hint: ");
    }

    @Test
    void aFailFastEndingMentionsTheOtherPolicy() {
        breakWide();

        assertThat(Invocation.of("run", job).expect(1).out()).contains("CONTINUE_OTHER_TABLES");
    }

    @Test
    void aSharedFailureExitsWithOne() {
        assertThat(Invocation.of("run", job, CONTINUE, "--set", "sink.url=jdbc:h2:mem:absent;IFEXISTS=TRUE")
                        .expect(1)
                        .err())
                .contains("error: ", "absent");
    }

    @Test
    void checkPredictsAndTouchesNothing() {
        source.execute("CREATE VIEW report AS SELECT 1 AS one");
        assertThat(Invocation.of("check", job).expect(0).out()).contains("2 of 2 tables ready", "REPORT");
        breakWide();

        assertThat(Invocation.of("check", job).expect(3).out())
                .contains("1 table would fail in sink_init", "PUBLIC.WIDE");
        assertThat(Invocation.of("check", job, "--log-format", "json").expect(3).out())
                .contains("\"event\":\"checked\"");
        assertThat(folder.resolve("state")).doesNotExist();
    }

    @Test
    void jsonLogsAreOneObjectALine() {
        breakWide();

        Invocation run =
                Invocation.of("--log-format", "json", "run", job, CONTINUE).expect(3);

        assertThat(run.err()).isEmpty();
        assertThat(run.out().lines()).allMatch(line -> line.startsWith("{\"time\":") && line.endsWith("}"));
        assertThat(run.out()).contains("\"started\"", "\"table_done\"", "\"table_failed\"", "\"ended\"");
        assertThat(Invocation.of("run", job, "--set", "x=1", "--log-format=JSON")
                        .expect(2)
                        .out())
                .contains("\"event\":\"mistake\"");
    }

    @Test
    void aPortInUseLeavesTheLastStatusAlone() throws IOException {
        Invocation.of("run", job, "--set=http.port=0").expect(0);
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(Invocation.of("run", job, "--set=http.port=" + taken.getLocalPort())
                            .expect(1)
                            .err())
                    .contains("http.port");
        }
        assertThat(Invocation.of("status", job).expect(0).out()).contains("shop FINISHED");
    }

    @Test
    void aCopyIsCheckedByItsUrls() {
        Object[] urls = {"check", source.url() + ";USER=sa", sink.url() + ";USER=sa", "--set=source.tables=absent"};
        assertThat(Invocation.of(urls).expect(3).out()).contains("1 table would fail");
        assertThat(Invocation.of("check", "--follow", urls[1], urls[2])
                        .expect(2)
                        .err())
                .contains("streaming");
        assertThat(Invocation.of("check", "--follow", job).expect(2).err()).contains("goes with two URLs");
    }

    @Test
    void aCopyIsDroppedByItsUrls() {
        String state = "--set=state.dir=" + folder.resolve("copy");
        Invocation.of("copy", source.url() + ";USER=sa", sink.url() + ";USER=sa", state)
                .expect(0);
        Invocation.of("drop", source.url() + ";USER=sa", sink.url() + ";USER=sa", state)
                .expect(0);
        assertThat(folder.resolve("copy")).doesNotExist();
        assertThat(Invocation.of("drop", "postgresql://app:tulip@db1/shop", "nowhere")
                        .expect(2)
                        .err())
                .doesNotContain("tulip");
    }

    @Test
    void anUnusableStateFolderIsASharedFailure() {
        assertThat(Invocation.of("run", job, "--set", "state.dir=" + job)
                        .expect(1)
                        .err())
                .contains("set another state.dir");
    }

    private void breakWide() {
        sink.execute("CREATE TABLE wide (id int PRIMARY KEY)");
    }
}
