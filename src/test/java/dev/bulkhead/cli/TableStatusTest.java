package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.Arrears;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.SchemaEvent;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StatusJson;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code status JOB TABLE}. */
class TableStatusTest {
    private static final SchemaEvent ADDED =
            new SchemaEvent(Instant.parse("2026-03-01T10:15:30.123Z"), "0/16B3748", "add column note text");
    private static final TableStatus PET = table("public", "pet", ADDED);

    @TempDir
    Path state;

    private static TableStatus table(String schema, String name, SchemaEvent... history) {
        return new TableStatus(new TablePath(schema, name), TableState.STREAMING, 7, 0, Duration.ZERO, null)
                .followed(new Arrears(Duration.ZERO, 0), List.of(history));
    }

    @BeforeEach
    void aStoppedJob() throws Exception {
        try (StateFolder folder = StateFolder.lock(state)) {
            folder.writeStatus(new JobReport(
                    "shop",
                    RunKind.STREAM,
                    JobStatus.CANCELED,
                    null,
                    false,
                    List.of(table("old", "owner"), table("public", "owner"), PET),
                    Duration.ZERO));
        }
    }

    @Test
    void itShowsOneTableWithItsSchemaHistory() throws Exception {
        assertThat(Invocation.of("status", state, "pet").expect(0).out())
                .contains("public.pet", "2026-03-01T10:15:30Z  add column note text")
                .doesNotContain("owner");
        assertThat(StatusJson.readReport(Json.read(Invocation.of("status", state, "pet", "--json")
                                .expect(0)
                                .out()))
                        .tables())
                .containsExactly(PET);
        assertThat(Invocation.of("status", state, "old.owner").expect(0).out()).contains("No schema changes");
        assertThat(Invocation.of("status", state, "--json").expect(0).out()).containsOnlyOnce("schema_history");
    }

    @Test
    void aNameHasToFitOneTable() {
        Invocation unknown = Invocation.of("status", state, "pets", "--json").expect(2);

        assertThat(unknown.out()).isEmpty();
        assertThat(unknown.err()).contains("shop has no table pets");
        assertThat(Invocation.of("status", state, "owner").expect(2).err()).contains("2 tables", "old.owner");
        Invocation.of("status", state, "pet", "owner").expect(2);
        Invocation.of("status", state, "a.b.c").expect(2);
    }
}
