package dev.bulkhead.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.bulkhead.job.catalog.JobSchema;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.job.read.Jobs;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.manual.Block;
import dev.bulkhead.manual.Page;
import dev.bulkhead.option.Option;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the schema to what the product reads, through an independent validator. */
class JobSchemaTest {

    private static final Connectors CONNECTORS = Connectors.load(List.of());
    private static final OptionCatalog CATALOG = OptionCatalog.of(CONNECTORS);
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    private static final Schema SCHEMA = REGISTRY.getSchema(JobSchema.of(CATALOG), InputFormat.JSON);

    @Test
    void itIsASchemaOfDraftSeven() {
        Schema draft = REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()));

        assertThat(draft.validate(JobSchema.of(CATALOG), InputFormat.JSON)).isEmpty();
    }

    @Test
    void theExampleJobsPass() throws IOException {
        List<String> jobs = new ArrayList<>(texts("config", ".yaml"));
        // The schema knows only the connectors that are installed.
        Page.all().stream()
                .filter(page -> !page.path().endsWith("plugins.md"))
                .forEach(page -> page.blocks().stream()
                        .filter(Block::isJob)
                        .map(Block::text)
                        .forEach(jobs::add));

        assertThat(jobs)
                .hasSizeGreaterThan(10)
                .allSatisfy(yaml -> assertThat(errors(yaml)).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "multi_table: {failure_policy: continue_Other_tables, lock_timeout: 1.5 MIN}",
                "sink: {flush.interval: 0ms, type: Postgres}",
                "sink.flush: {interval: '${NONE:-1s}'}",
                "parallelism: ${NONE:-4}",
                "parallelism: '4'",
                "metrics.per_table: ${NONE:-false}",
                "metrics: {per_table: 'Off'}",
                "checkpoint:",
                "source: {password: 123, user: true, exclude: null, tables: orders}",
                "source.password:",
                "source.tables: {name: a, columns: x, sink.table: b, sink: {schema: c}, column_types.x.y: text}",
                "source.tables: [a, {name: b, incremental.column: c}]",
                "source.properties: {a.b: 1, c: {d: ''}}",
                "source: {properties.ssl: true, chunk_size: 1gb}",
                "transforms: {type: DROP, columns: a, tables: b}",
                "transforms: [{type: rename, columns.a: b, replace: [x, {from: a, to: b}]}]",
                "transforms: [{type: '${NONE:-keep}', columns: [a]}]",
                "datasources: {type: http, url: 'https://h/${name}'}"
            })
    void whatTheProductAcceptsPasses(String line) {
        assertThat(JobFile.parse(Jobs.ENDS + line, "shop", CONNECTORS)).isNotNull();
        assertThat(errors(Jobs.ENDS + line)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "paralelism: 4",
                "sink.flush: {intervall: 1s}",
                "sink: {flush.intervall: 1s}",
                "sinkXtypes.a: b",
                "parallelism: 0",
                "parallelism: many",
                "parallelism: [1]",
                "parallelism:",
                "checkpoint: 2s",
                "checkpoint.interval: 2",
                "source.chunk_size: 5s",
                "mode: stream",
                "sink.type: oracle",
                "metrics.per_table: maybe",
                "source.tables: []",
                "source.tables: [{where: x}]",
                "source.tables: [{name: a, wher: x}]",
                "source.properties: {a: [b]}",
                "transforms: [drop]",
                "transforms: [{type: dorp}]",
                "transforms: [{columns: a}]",
                "transforms: [{type: drop, columns: a, prefix: x}]",
                "datasources.type: vault"
            })
    void whatItRefusesFails(String line) {
        assertThat(Jobs.mistakesOf(() -> JobFile.parse(Jobs.ENDS + line, "shop", CONNECTORS)))
                .isNotEmpty();
        assertThat(errors(Jobs.ENDS + line)).isNotEmpty();
    }

    @Test
    void everyDefaultPassesHoweverItsKeyIsNested() {
        Random random = new Random(8);
        for (OptionCatalog.Plugin plugin : CATALOG.plugins()) {
            for (Option<?> option : plugin.own().options()) {
                if (option.defaultValue() != null && plugin.kind() != OptionCatalog.Kind.TRANSFORM) {
                    String key = Pattern.compile("\\.")
                            .matcher(option.key())
                            .replaceAll(dot -> random.nextBoolean() ? "." : ": {");
                    String yaml = key + ": '" + option.defaultValue().replace("'", "''") + "'"
                            + "}".repeat(key.split("\\{", -1).length - 1);

                    assertThat(errors(yaml)).as(yaml).isEmpty();
                }
            }
        }
    }

    private static List<String> errors(String yaml) {
        return SCHEMA.validate(yaml, InputFormat.YAML).stream()
                .map(Object::toString)
                .toList();
    }

    private static List<String> texts(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .map(file -> Unchecked.get(() -> Files.readString(file)))
                    .toList();
        }
    }
}
