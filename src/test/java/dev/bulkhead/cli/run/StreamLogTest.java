package dev.bulkhead.cli.run;

import static dev.bulkhead.http.FakeControl.streaming;
import static dev.bulkhead.http.FakeControl.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.output.JsonLog;
import dev.bulkhead.cli.output.Meter;
import dev.bulkhead.cli.output.Repeats;
import dev.bulkhead.cli.output.Speedometer;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.http.FakeControl;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamLogTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final Terminal terminal = new Terminal(screen, screen, false);
    private final FakeControl job = new FakeControl();
    private Duration elapsed = Duration.ZERO;

    @Test
    void aKeptLogHearsOfEventsAndNothingOfAnIdleDay() {
        TextLog log = new TextLog(terminal);
        Meter meter = new StreamMeter(job::report, () -> new Progress(2, 2, 0, 0, 1), log);
        job.tables = List.of(streaming("s", "a"), streaming("s", "b"));
        assertThat(linesWithin(Duration.ofDays(1), meter)).containsExactly("2/2 tables streaming, 0 rows/s, lag 0 s");

        job.tables = List.of(streaming("s", "a"), table("s", "b", TableState.PAUSED, 900_000, 512));
        log.warn(new TablePath("s", "a"), "It has a cascade.");
        log.tableHealed(new TablePath("s", "a"));
        log.tableDone(new TablePath("s", "c"), 1200);
        assertThat(linesWithin(Duration.ofHours(1), meter))
                .containsExactly(
                        "healed: s.a",
                        "s.c is streaming, after a copy of 1,200 rows",
                        "warning: It has a cascade.",
                        "  s.a",
                        "1/2 tables streaming, 1 paused, 0 rows/s, lag 0 s, backlog 512 B");
    }

    @Test
    void theRowsOfEarlierRunsAreNoSpeed() {
        Speedometer speedometer = new Speedometer();
        speedometer.read(Duration.ZERO, new Progress(0, 0, 0, 0, 0));
        speedometer.read(Duration.ofSeconds(2), new Progress(1, 1, 0, 1_000_000, 1));
        assertThat(speedometer
                        .read(Duration.ofSeconds(4), new Progress(1, 1, 0, 1_000_020, 1))
                        .rowsPerSecond())
                .isEqualTo(10);
    }

    @Test
    void aJobThatIsStuckKeepsSayingSo() {
        Meter meter = new StreamMeter(job::report, () -> new Progress(1, 1, 0, 0, 1), new JsonLog(terminal));
        job.tables = List.of(table("s", "a", TableState.STREAMING, 600_000, 0));
        assertThat(linesWithin(Duration.ofHours(1), meter))
                .hasSize(12)
                .allMatch(line -> line.contains("\"lag_ms\":600000"));
    }

    @Test
    void aWarningReturnsAfterAnHourAndOldOnesAreForgotten() {
        Repeats repeats = new Repeats(() -> Instant.EPOCH.plus(elapsed));
        assertThat(repeats.isNews(null, "slow")).isTrue();
        elapsed = Duration.ofMinutes(59);
        assertThat(repeats.isNews(null, "slow")).isFalse();
        elapsed = Duration.ofMinutes(61);
        assertThat(repeats.isNews(null, "slow")).isTrue();

        IntStream.range(0, 60_000).forEach(number -> repeats.isNews(null, "row " + number));
        assertThat(repeats.isNews(null, "slow")).isTrue();
        assertThat(repeats.isNews(null, "row 59999")).isFalse();
    }

    private List<String> linesWithin(Duration span, Meter meter) {
        for (Duration end = elapsed.plus(span); elapsed.compareTo(end) < 0; elapsed = elapsed.plus(meter.period())) {
            meter.read(elapsed);
        }
        List<String> lines = screen.toString(UTF_8).lines().toList();
        screen.reset();
        return lines;
    }
}
