package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
    private static final String VALUE = "ada@example.com";

    private final TestDatabase source = TestDatabase.h2();
    private final TestDatabase sink = TestDatabase.h2();

    @TempDir
    Path folder;

    private Path job;
    private Path state;

    @BeforeEach
    void twoUnfitTargets() throws IOException {
        source.execute("CREATE TABLE people (id int PRIMARY KEY, email varchar(40)) AS VALUES (1, '" + VALUE
                + "'); CREATE TABLE pets (id int, age int)");
        sink.execute("CREATE TABLE people (id int PRIMARY KEY, email varchar(4)); CREATE TABLE pets (id int)");
        state = folder.resolve("state");
        job = Files.writeString(folder.resolve("shop.yaml"), """
                state.dir: '%s'
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: %s}
                sink: {url: '%s', user: %s}
                """.formatted(
                        state, source.url(), source.user(), sink.url(), sink.user()));
    }

    private Invocation explain(ModelServer model, String... options) {
        return Invocation.typing(
                        "",
                        false,
                        model.environment(),
                        Stream.concat(Stream.of("explain", job.toString()), Stream.of(options)))
                .expect(0);
    }

    @Test
    void aStateFolderSufficesAndTablesCanBeChosen() throws IOException {
        assertThat(Invocation.of("explain", job).expect(2).err()).contains("has not run yet");
        Invocation.of("run", job).expect(3);

        assertThat(Invocation.of("explain", state, "PETS").expect(0).out())
                .contains(
                        "ALTER TABLE \"PUBLIC\".\"PETS\" ADD COLUMN \"AGE\" INTEGER;",
                        "sink.evolve: true",
                        "No server was asked")
                .doesNotContain("PEOPLE");
        assertThat(Invocation.of("explain", job, "plants").expect(2).err()).contains("has no table plants");
        assertThat(Json.read(Invocation.of("explain", job, "--json").expect(0).out())
                        .get("causes")
                        .map(cause -> cause.get("cause").text()))
                .containsExactlyInAnyOrder("narrow_column", "missing_column");
        assertThat(sink.rows("SELECT count(*) FROM information_schema.columns WHERE table_name = 'PETS'"))
                .containsExactly("1");
    }

    @Test
    void aStatusWithoutEvidenceIsExplainedByItsHints() throws IOException {
        Invocation.of("run", job).expect(3);
        Path status = state.resolve("status.json");
        Files.writeString(status, Files.readString(status).replace("\"evidence\"", "\"unheard_of\""));

        assertThat(Invocation.of("explain", job).expect(0).out())
                .contains("1. Add the missing columns at the target")
                .doesNotContain("ALTER TABLE");
    }

    @Test
    void aCopyIsNamedByItsUrls() {
        Object[] settings = {
            "--set", "state.dir=" + state, "--set", "source.user=" + source.user(), "--set", "sink.user=" + sink.user()
        };
        Function<String, Invocation> command =
                name -> Invocation.of(Stream.concat(Stream.of(name, source.url(), sink.url()), Stream.of(settings))
                        .toArray());
        assertThat(command.apply("copy").exit()).isNotZero();

        assertThat(command.apply("explain").expect(0).out()).contains("ALTER TABLE", "Then: bulkhead copy ");
    }

    @Test
    void aModelOnlyAddsAndHearsNoValueAndNoNameUnasked() {
        Invocation.of("run", job).expect(3);
        String rules = Invocation.of("explain", job).expect(0).out();
        assertThat(rules).contains(VALUE);
        try (ModelServer model = new ModelServer()
                .answer("Mend the targets.\nThen: DROP TABLE pets;\033[2J", "Again.")
                .fail(401)) {
            String shown = explain(model, "--show-prompt").out();
            assertThat(explain(model, "--no-model").out()).isEqualTo(rules);
            assertThat(model.requests()).isEmpty();

            assertThat(explain(model).out())
                    .startsWith(rules)
                    .contains("\n  | Then: DROP TABLE pets;")
                    .doesNotContain("\033");
            assertThat(shown).contains(model.requests().get(0).turns().get(0).strip());
            assertThat(model.requests().get(0).text()).contains("sink_init").doesNotContain(VALUE, "PEOPLE", "EMAIL");

            explain(model, "--share-names");
            assertThat(model.requests().get(1).text())
                    .contains("PEOPLE", "EMAIL")
                    .doesNotContain(VALUE);

            Invocation refused = explain(model);
            assertThat(refused.out()).isEqualTo(rules);
            assertThat(refused.err()).contains("No model has added");
        }
    }
}
