package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LetterCommandsTest {

    private final TestDatabase source = TestDatabase.h2();
    private final TestDatabase sink = TestDatabase.h2();

    @TempDir
    Path folder;

    private Path job;
    private Path state;

    @BeforeEach
    void describeJob() throws IOException {
        source.execute(
                "CREATE TABLE T (ID int PRIMARY KEY, WORD varchar(20)); INSERT INTO T VALUES (1, 'a'), (2, 'x' || char(27) || '[2J'), (3, NULL); CREATE TABLE U AS TABLE T");
        sink.execute(
                "CREATE TABLE T (ID int PRIMARY KEY CONSTRAINT PICKY CHECK (ID = 1), WORD varchar(20)); CREATE TABLE U (ID int CONSTRAINT SMALL CHECK (ID < 3), WORD varchar(20))");
        state = folder.resolve("state");
        job = Files.writeString(folder.resolve("shop.yaml"), """
                state.dir: '%s'
                source: {url: '%s', user: sa}
                sink: {url: '%s', user: sa}
                dead_letters.enabled: true
                """.formatted(state, source.url(), sink.url()));
    }

    private List<Json.Tree> listed(Object... arguments) throws IOException {
        Object[] line = Stream.concat(Stream.of("dead-letters", "list", "--json"), Stream.of(arguments))
                .toArray();
        return Json.read(Invocation.of(line).expect(0).out()).items();
    }

    @Test
    void aRunSaysWhatItSetAsideAndTheCommandsDealWithIt() throws IOException {
        assertThat(listed(job)).isEmpty();

        assertThat(Invocation.of("run", job).expect(0).out())
                .contains("2 of PUBLIC.T, 1 of PUBLIC.U", "dead-letters replay", "3 rows set aside");

        Json.Tree summary = Json.read(Files.readString(StateFolder.summaryFile(state)));
        assertThat(summary.get("dead_letters").number()).isEqualTo(3);
        assertThat(summary.get("dead_letters_hint").text()).contains("dead-letters list");
        Json.Tree first = listed(job).get(0);
        assertThat(Stream.of("stage", "plugin_type", "plugin_name", "table_path")
                        .map(field -> first.get(field).text()))
                .containsExactly("runtime_write", "sink", "h2", "PUBLIC.T");
        assertThat(first.get("original_data").get("WORD").text()).isEqualTo("x\033[2J");
        assertThat(Invocation.of("dead-letters", "list", job).expect(0).out())
                .contains("PUBLIC.T: 2 dead letters", "ID=3")
                .doesNotContain("\033");

        sink.execute("ALTER TABLE T DROP CONSTRAINT PICKY");
        assertThat(Invocation.of("dead-letters", "replay", job).expect(3).out())
                .contains("PUBLIC.U: still refused", "2 rows written, 0 letters out of date, 1 left");
        assertThat(Invocation.of("dead-letters", "discard", job, "T").expect(0).out())
                .contains("0 dead letters discarded");
        assertThat(Invocation.of("dead-letters", "discard", job, "U").expect(0).out())
                .contains("1 dead letter discarded");
        Invocation.of("dead-letters", "replay", job).expect(0);
        assertThat(listed(state)).isEmpty();
    }

    @Test
    void eitherTheSinkOrTheStateFolderIsEnoughToListThem() throws IOException {
        Invocation.of("run", job).expect(0);

        assertThat(listed(job, "--set", "state.dir=" + folder.resolve("lost")))
                .hasSize(3)
                .isEqualTo(listed(state));
        assertThat(listed(job, "--set", "sink.password=wrong")).hasSize(3);
    }

    @Test
    void aReplayLeavesTheLettersWhoseRowsItCannotPlace() throws IOException {
        Invocation.of("run", job).expect(0);
        sink.execute("DROP TABLE U");

        Invocation.of("dead-letters", "replay", job, "--set", "source.password=wrong")
                .expect(1);
        assertThat(Invocation.of("dead-letters", "replay", job, "--set", "source.tables=U")
                        .expect(3)
                        .out())
                .contains("PUBLIC.T: the job no longer copies the table (2 letters", "PUBLIC.U does not exist");
        try (StateFolder unused = StateFolder.lock(state)) {
            Invocation.of("dead-letters", "replay", job).expect(2);
            assertThat(listed(job)).hasSize(3);
        }
    }

    @Test
    void aRepairSupersedesTheLettersOfItsTables() throws IOException {
        Invocation.of("run", job).expect(0);
        sink.execute("ALTER TABLE U DROP CONSTRAINT SMALL");

        assertThat(Invocation.of("verify", job, "--repair", "--tables", "U")
                        .expect(0)
                        .err())
                .contains("supersedes 1 dead letter");

        Invocation.of("dead-letters", "replay", job).expect(3);
        assertThat(sink.rows("SELECT ID FROM U ORDER BY ID")).containsExactly("1", "2", "3");
        assertThat(listed(job)).hasSize(2);
    }

    @Test
    void wrongSettingsAreNamedTogether() {
        assertThat(Invocation.of(
                                "run",
                                job,
                                "--set",
                                "dead_letters.max_ratio=5%",
                                "--set",
                                "dead_letters.max_rows=-1",
                                "--set",
                                "dead_letters.url=" + sink.url())
                        .expect(2)
                        .err())
                .contains("max_ratio", "a number from 0 to 1", "max_rows", "dead_letters.table");
    }
}
