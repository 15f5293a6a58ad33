package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamDropTest extends StreamedCase {
    @Test
    void theSlotGoesEvenIfTheSinkAndTheStoreAreAway() {
        start();
        assertThat(Invocation.of("drop", job).expect(2).err()).contains("already running", "bulkhead stop");
        assertThat(stop().expect(0).out()).contains("bulkhead drop " + job);
        assertThat(Invocation.of("drop", state).expect(2).err()).contains("job file, or the two URLs");
        assertThat(Invocation.of("drop", job, "--set=source.user=nobody")
                        .expect(1)
                        .err())
                .contains("The source failed", "--skip-source");
        assertThat(leftAtSource()).isEqualTo("1|1");

        Invocation partly = Invocation.of(
                "drop", job, "--set=sink.user=nobody", "--set=state.url=" + sink.url(), "--set=state.user=nobody");
        assertThat(partly.expect(1).out()).contains("Dropped the replication slot", "publication");
        assertThat(partly.err()).contains("state is kept");
        assertThat(leftAtSource()).isEqualTo("0|0");

        Invocation.of("drop", job, "--set=source.user=nobody", "--skip-source").expect(0);
        assertThat(state).doesNotExist();
        assertThat(sink.rows("TABLE loose")).hasSize(50);
        assertThat(Invocation.of("drop", job).expect(0).out()).contains("keeps no log");
    }

    @Test
    void theSinkTellsThatABatchJobOnceStreamed() {
        start();
        Object[] elsewhere = {"drop", job, "--set=mode=batch", "--set=state.dir=" + folder.resolve("other")};
        assertThat(Invocation.of(elsewhere).expect(1).err()).contains("in use");
        stop().expect(0);

        Invocation.of(elsewhere).expect(0);
        assertThat(leftAtSource()).isEqualTo("0|0");
    }

    @Test
    void aDrainCanBeRepeatedButStartsNoJobThatWasDropped() throws IOException {
        start();
        Path endpoint = Files.move(state.resolve("endpoint.json"), folder.resolve("kept"));
        assertThat(Invocation.of("verify", job).expect(1).err()).contains("lost its endpoint.json");
        Files.move(endpoint, state.resolve("endpoint.json"));
        assertThat(Invocation.of("stop", job, "--drain", "--set=state.dir=" + folder.resolve("elsewhere"))
                        .expect(1)
                        .err())
                .contains("may be running elsewhere");
        assertThat(run).isNotDone();
        assertThat(Invocation.of("stop", job, "--drain").expect(0).out()).contains("bulkhead drop " + job);
        run.join().expect(0);
        assertThat(Invocation.of("retry", state).expect(1).err()).contains("not running");

        source.execute("INSERT INTO loose VALUES (51)");
        Invocation.of(
                        "stop",
                        source.url(),
                        sink.url(),
                        "--drain",
                        "--set=name=" + source.name(),
                        "--set=state.dir=" + state,
                        "--set=source.user=admin",
                        "--set=sink.user=admin")
                .expect(0);
        assertThat(sink.rows("TABLE loose")).hasSize(51);

        Invocation.of("drop", job).expect(0);
        assertThat(Invocation.of("stop", job, "--drain").expect(1).err()).contains("nothing to drain");
        assertThat(leftAtSource()).isEqualTo("0|0");
    }

    @Test
    void aCopyThatFollowsSaysHowItIsDropped() {
        start(
                "copy",
                "--follow",
                source.url(),
                sink.url(),
                "--set=source.user=admin",
                "--set=source.password=tulip'4410",
                "--set=sink.user=admin",
                "--set=state.dir=" + state);
        String output = stop().expect(0).out();
        assertThat(output).doesNotContain("tulip");
        String advice = output.substring(output.lastIndexOf("bulkhead drop")).strip();

        Invocation.of(Stream.of(advice.replace("'", "").split(" ")).skip(1).toArray())
                .expect(0);
        assertThat(leftAtSource()).isEqualTo("0|0");
        assertThat(state).doesNotExist();
    }

    private String leftAtSource() {
        return source.value("SELECT (SELECT count(*) FROM pg_publication), count(*) FROM pg_replication_slots"
                + " WHERE database = current_database()");
    }
}
