package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that need no server. */
class TryingOutTest {

    private static final String ROWS = """
            source:
              type: generate
              generate:
                - name: users
                  key: [id]
                  columns: [{name: id, type: integer}, name, {name: ok, type: boolean}]
                  rows:
                    - values: {id: 1, name: "a\\e[2J\\n\\"b\\"", ok: true}
                    - values: {id: 2}
            """;

    @TempDir
    Path folder;

    private Path job(String yaml) throws IOException {
        return Files.writeString(folder.resolve("try.yaml"), "state.dir: " + folder.resolve("state") + "\n" + yaml);
    }

    @Test
    void theConsoleShowsRowsWithoutControlCharacters() throws IOException {
        Path job = job(ROWS + "sink.type: console");

        assertThat(Invocation.of("check", job).expect(0).out()).doesNotContain("has the columns");
        assertThat(Invocation.of("run", job).expect(0).out().lines())
                .containsSequence(
                        "generated.users has the columns id integer key, name text, ok boolean",
                        "generated.users insert id=1, name=\"a\\u001b[2J\\n\\\"b\\\"\", ok=true",
                        "generated.users insert id=2, name=NULL, ok=NULL",
                        "generated.users is copied: 2 rows");
        assertThat(Invocation.of("run", job, "--set", "sink.print_rows=false")
                        .expect(0)
                        .out())
                .contains("is copied: 2 rows")
                .doesNotContain("insert");

        assertThat(Invocation.of("verify", job).expect(1).err()).contains("only takes rows");
        Invocation.of("drop", job).expect(0);
        assertThat(folder.resolve("state")).doesNotExist();
    }

    @Test
    void tablesOfOneNameStayApartByTheirSchemas() throws IOException {
        Path job = job("""
                source: {type: generate, generate: [{name: a.t, columns: n}, {name: b.t, count: 1, columns: n}]}
                sink.type: console
                """);

        assertThat(Invocation.of("run", job).expect(0).out())
                .contains("a.t is copied: 10 rows", "b.t is copied: 1 row");
    }

    @Test
    void aJsonLogStaysJson() throws IOException {
        Path job = job(ROWS + "sink: {type: console, format: json}");

        List<String> names = new ArrayList<>();
        for (String line : Invocation.of("run", job, "--log-format", "json")
                .expect(0)
                .out()
                .lines()
                .toList()) {
            Json.read(line)
                    .find("output")
                    .flatMap(output -> output.get("row").find("name"))
                    .ifPresent(name -> names.add(name.text()));
        }

        assertThat(names).containsExactly("a\033[2J\n\"b\"");
    }

    @Test
    void outputThatNobodyTakesEndsTheJob() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        int exit = new Cli(new Terminal(closed, err, false), Map.of(), new Cancellation(() -> {}))
                .execute("run", job(ROWS + "sink.type: console").toString());

        assertThat(exit).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("standard output takes no more");
    }

    @Test
    void theMistakesOfAllTablesAreNamedWithTheirLines() throws IOException {
        Path job = job("""
                sink.type: console
                source.type: generate
                source.generate:
                  - {name: a, columns: [{name: n, type: smallint, min: 5, max: 4}]}
                  - {name: b, columns: [{name: n, type: smallint, sequence: 32767}]}
                  - {name: c, key: [n], columns: [{name: n, type: boolean}]}
                  - {name: d, columns: [{name: n, type: "decimal(3,1)"}], rows: [{values: {n: 1.25}}]}
                  - {name: e, columns: [n], rows: [{values: {m: 1}}]}
                  - {name: f, columns: [n], rows: [{kind: update, values: {n: 1}}]}
                  - {name: g, columns: [{name: n, type: date, length: 3}]}
                  - {name: h, columns: [n, n]}
                  - {name: a.b.c, columns: [n]}
                """);

        assertThat(Invocation.of("run", job).expect(2).err())
                .contains(
                        "line 5: min of column n leaves no value",
                        "line 6: sequence of column n does not stay within smallint",
                        "line 7: the key of generated.c has only 2 different values for 10 rows",
                        "line 8: column n must be a number that decimal(3,1) holds",
                        "line 9: generated.e has no column m",
                        "line 10: an update cannot find its row",
                        "line 11: length of column n cannot be used with the type date",
                        "line 12: generated.h has two columns named n",
                        "line 13: name must be table or schema.table");
    }
}
