package dev.bulkhead.job.read;

import static dev.bulkhead.job.read.Jobs.ENDS;
import static dev.bulkhead.job.read.Jobs.mistakes;
import static dev.bulkhead.job.read.Jobs.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.HttpSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Evolution;
import org.junit.jupiter.api.Test;

class StreamOptionsTest {
    private static final String STREAMING = ENDS + "mode: streaming\n";

    @Test
    void aStreamingJobTriesLongerAndServesHttp() {
        assertThat(parse(STREAMING).limits().retries()).isEqualTo(30);
        assertThat(parse(STREAMING + "job.retry.times: 3").limits().retries()).isEqualTo(3);
        assertThat(parse(ENDS).limits().retries()).isEqualTo(3);
        assertThat(parse(STREAMING).http()).contains(new HttpSpec("127.0.0.1", 0));
        assertThat(parse(ENDS).http()).isEmpty();
        assertThat(parse(ENDS + "http: {host: '::', port: 8080}").http()).contains(new HttpSpec("::", 8080));
    }

    @Test
    void whatCannotBeFollowedIsRefusedAllAtOnce() {
        assertThat(mistakes("""
                        mode: streaming
                        sink.url: postgresql://db2/shop
                        source:
                          url: jdbc:h2:mem:shop
                          tables:
                            - {name: report, query: SELECT 1}
                            - {name: orders, incremental.column: id}
                        http.port: 70000
                        """))
                .satisfiesExactly(
                        mistake -> assertThat(mistake).contains("line 1", "h2", "no log", "mode: batch"),
                        mistake -> assertThat(mistake).contains("line 6", "query", "use where"),
                        mistake -> assertThat(mistake).contains("line 7", "incremental", "remove it"),
                        mistake -> assertThat(mistake).contains("line 8", "http.port"));
    }

    @Test
    void aTableMayEvolveOtherwiseThanItsJob() {
        String text = ENDS + """
                sink.evolve: true
                source.tables:
                  - {name: orders, schema_changes.behavior: lenient, sink.evolve: false}
                """;

        Job job = parse(text + "mode: streaming");

        assertThat(parse(ENDS).sink().evolution()).isEqualTo(Evolution.USUAL);
        assertThat(job.sink().evolution()).isEqualTo(new Evolution(Evolution.Behavior.EVOLVE, true));
        assertThat(job.source().tables().get(0).behavior()).contains(Evolution.Behavior.LENIENT);
        assertThat(job.source().tables().get(0).addsColumns()).contains(false);
        assertThat(parse(text).idleKeys()).containsExactly("schema_changes.behavior");
    }

    @Test
    void theOtherModesKeysAreIgnoredAndNamed() {
        String both = "job.timeout: 1h\nbacklog.max_size: 2GB";
        assertThat(parse(STREAMING + both).idleKeys()).containsExactly("job.timeout");
        assertThat(parse(STREAMING + both).limits().timeout()).isEmpty();
        assertThat(parse(ENDS + both).idleKeys()).containsExactly("backlog.max_size");
    }
}
