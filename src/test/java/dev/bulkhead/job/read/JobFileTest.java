package dev.bulkhead.job.read;

import static dev.bulkhead.job.read.Jobs.ENDS;
import static dev.bulkhead.job.read.Jobs.mistakes;
import static dev.bulkhead.job.read.Jobs.mistakesOf;
import static dev.bulkhead.job.read.Jobs.parse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.NameTemplate;
import dev.bulkhead.job.NamedConnector;
import dev.bulkhead.job.TableEntry;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.DataSaveMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {

    @Test
    void twoUrlsMakeAJobWithDefaults() {
        Job job = parse(ENDS);

        assertThat(job.name()).isEqualTo("shop");
        assertThat(job.stateDir()).isEqualTo(Path.of(".bulkhead/shop").toAbsolutePath());
        assertThat(job.failurePolicy()).isEqualTo(FailurePolicy.FAIL_FAST);
        assertThat(job.lockTimeout()).hasSeconds(60);
        assertThat(job.checkpointInterval()).hasSeconds(2);
        assertThat(job.source().chunkBytes()).isEqualTo(32 << 20);
        assertThat(job.source().tables()).isEmpty();
        assertThat(job.sink().dataSaveMode()).isEmpty();
        assertThat(job.sink().end().options().get(NamedConnector.LIFT)).isTrue();
        assertThat(job.summary()).isEmpty();
    }

    @Test
    void readsEveryKindOfValueDottedOrNested() {
        Job job = parse(ENDS + """
                parallelism: 3
                multi_table.failure_policy: fail_fast
                multi_table: {lock_timeout: 1.5 min}
                source:
                  password: 0123
                  user: no
                  tiny: true
                  chunk_size: 1gb
                  properties: {a.b: 1, c: {d: ""}}
                  exclude: tmp_*
                  tables:
                    - orders
                    - {name: a.b, columns: [x, y], sink: {table: "old_${table_name}"}, column_types.x.y: text}
                    - {name: c, query: SELECT 1, sink.data_save_mode: custom_processing}
                sink:
                  custom_sql: DELETE FROM ${table}
                  types: {"TINYINT(1)": boolean, public.money: "numeric(12,2)"}
                summary: {url: "jdbc:h2:mem:x", table: ops.runs}
                checkpoint:
                """);

        assertThat(job.parallelism()).hasValue(3);
        assertThat(job.lockTimeout()).hasSeconds(90);
        assertThat(job.source().end().address())
                .isEqualTo(Address.of("jdbc:mysql://db1/shop", "no", "0123", Map.of("a.b", "1", "c.d", "")));
        assertThat(job.source().end().options().get(NamedConnector.TINY)).isTrue();
        assertThat(job.source().chunkBytes()).isEqualTo(1 << 30);
        assertThat(job.source().exclude()).hasToString("[tmp_*]");
        TableEntry second = job.source().tables().get(1);
        assertThat(second.columns()).containsExactly("x", "y");
        assertThat(second.sinkTable()).hasValue(new NameTemplate("old_${table_name}"));
        assertThat(second.columnTypes()).isEqualTo(Map.of("x.y", "text"));
        assertThat(job.source().tables().get(2).dataSaveMode()).hasValue(DataSaveMode.CUSTOM_PROCESSING);
        assertThat(job.sink().customSql()).hasValue("DELETE FROM ${table}");
        assertThat(job.sink().types()).isEqualTo(Map.of("tinyint(1)", "boolean", "public.money", "numeric(12,2)"));
        assertThat(job.summary().orElseThrow().table()).isEqualTo("ops.runs");
    }

    @Test
    void reportsAllMistakesInTheOrderOfTheirLines() {
        assertThat(mistakes("""
                source:
                  url: mysql://db1/shop
                  password: ${ABSENT}
                multi_table:
                  failure_polcy: FAIL_FAST
                parallelism: 0
                """))
                .containsExactly(
                        "line 3: source.password: the environment variable ABSENT is not set; set it, or write ${ABSENT:-default}",
                        "line 5: unknown key multi_table.failure_polcy; the nearest known key is multi_table.failure_policy",
                        "line 6: parallelism is '0', but must be a whole number from 1 to 256",
                        "sink.url is required when sink.datasource is not set");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            failure_policy: FAIL_FAST => nearest known key is multi_table.failure_policy
            sink.data_save_mode: DROP => one of APPEND_DATA, DROP_DATA
            {sink.data_save_mode: DROP, sink.custom_sql: x} => one of APPEND_DATA
            sink.data_save_mode: CUSTOM_PROCESSING => sink.custom_sql is required when
            sink.custom_sql: DELETE FROM x => sink.custom_sql is allowed only when
            name: ../up => fit for a folder
            name: .. => fit for a folder
            multi_table.lock_timeout: 60 => with its unit
            checkpoint.interval: 2m => checkpoint.timeout must be greater than checkpoint.interval
            source.chunk_size: 1kB => from 16kB
            source.max_connections: 1 => from 2
            source.lift: true => unknown key source.lift
            sink.lift: maybe => true or false
            source: {url: x} => source.url is set twice, also at line 1
            source.tables: [] => source.tables is empty
            source.tables: [a.b.c] => table or schema.table
            source.tables: [{where: x}] => name is required
            source.tables: [{name: a, wher: x}] => nearest known key is where
            source.tables: [{name: a, query: x, where: y}] => query cannot be used together with where
            source.tables: [{name: a*, query: x}] => cannot be a glob
            source.tables: [{name: a, columns: [x, x]}] => names x twice
            sink.table: ${tablename} => use ${database_name}, ${schema_name}, ${table_name}
            sink.types: {INT: a, int: b} => set twice
            parallelism: => has no value
            parallelism: [1] => not a list
            checkpoint: 2s => must be a map
            summary.table: runs => allowed only when summary.url is set
            summary: {url: "jdbc:h2:mem:", table: "a;b"} => letters, digits and underscores
            summary.url: jdbc:db2://h/d => put its JDBC driver's jar into plugins/
            """)
    void oneFaultIsOneMistakeThatNamesTheRemedy(String line, String expected) {
        String yaml = ENDS + (line.startsWith("{") ? "<<: " : "") + line;

        assertThat(mistakes(yaml)).singleElement().asString().contains(expected);
    }

    @Test
    void aKeyOfAnotherConnectorSaysWhoseItIs() {
        assertThat(mistakes("source: {url: 'postgres://h/d', tiny: true}\nsink.url: mysql://h/d"))
                .containsExactly(
                        "line 1: source.tiny belongs to the mysql connector, but this source is postgres; remove it");
    }

    @Test
    void aWrongUrlDoesNotMakeItsConnectorsKeysWrongToo() {
        assertThat(mistakes("source: {url: 'mysq://h/d', tiny: true}\nsink.url: mysql://h/d"))
                .singleElement()
                .asString()
                .contains("source.url must start with");
    }

    @Test
    void theCommandLineOverridesTheFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("night.v2.yaml"), ENDS + "parallelism: 2\nsink.types: {a: b}");

        Job job = JobFile.load(
                file,
                List.of(
                        "parallelism=8",
                        "parallelism=9",
                        "source.tables=*.a, \"b,c\"",
                        "sink.types.c=d",
                        "sink.password=[a=b"),
                Map.of(),
                NamedConnector.ALL);

        assertThat(job.name()).isEqualTo("night.v2");
        assertThat(job.parallelism()).hasValue(9);
        assertThat(job.source().tables()).map(entry -> entry.name().toString()).containsExactly("*.a", "\"b,c\"");
        assertThat(job.sink().types()).isEqualTo(Map.of("a", "b", "c", "d"));
        assertThat(job.sink().end().address().login().password()).isEqualTo("[a=b");
        assertThat(mistakesOf(() -> JobFile.load(file, List.of("paralelism=1", "x"), Map.of(), NamedConnector.ALL)))
                .hasSize(2)
                .allMatch(mistake -> mistake.startsWith("--set: "));
    }

    @Test
    void theCommandLineTakesTheListsOfPluginsToo() {
        Job job = JobFile.copy(
                "mysql://h/a",
                "mysql://h/b",
                List.of("transforms=[{type: drop, columns: a}, {type: keep, columns: b}]"),
                Map.of(),
                NamedConnector.ALL);

        assertThat(job.transforms()).hasSize(2);
    }

    @Test
    void copiesOfDifferentDatabasesGetDifferentNamesWhateverThePassword() {
        Function<String, String> name =
                source -> JobFile.copy(source, "postgresql://h/to", List.of(), Map.of(), NamedConnector.ALL)
                        .name();

        assertThat(name.apply("mysql://u:one@h/a"))
                .isEqualTo(name.apply("mysql://u:two@h/a"))
                .isNotEqualTo(name.apply("mysql://u:one@h/b"));
    }

    @Test
    void theStateIsFoundWithoutTheSecrets(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("a.yaml"), ENDS + "source.password: ${ABSENT}\nstate:\n  dir: ${DIR}");

        assertThat(JobFile.locate(file, List.of(), Map.of("DIR", "/srv/a")))
                .isEqualTo(new JobHome("a", Path.of("/srv/a")));
        assertThat(mistakesOf(() -> JobFile.locate(file, List.of(), Map.of())))
                .singleElement()
                .asString()
                .contains("state.dir");
    }

    @Test
    void theSearchForMistakesEnds() {
        assertThat(mistakes(IntStream.range(0, 5000)
                        .mapToObj(n -> "k" + n + ": 1\n")
                        .collect(joining())))
                .hasSize(1001);
    }
}
