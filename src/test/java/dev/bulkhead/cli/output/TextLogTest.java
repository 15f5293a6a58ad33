package dev.bulkhead.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextLogTest {

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final TextLog log = new TextLog(new Terminal(screen, screen, false));

    @Test
    void failuresThatDifferOnlyInNamesAndValuesFormOneGroup() {
        List<TableFailure> failures = List.of(
                failure("odd", "deadlock detected", false),
                failure("a", "row of \"a\" violates \"a_check\": row contains (1, (x), it's)", false),
                failure("b2", "row of \"b2\" violates \"small\": row contains (22, y)", true),
                failure("c", "permission denied for table c", false),
                failure("d e", "permission denied for table d e", false));

        assertThat(String.join("\n", FailureGroups.describe(failures, "failed")))
                .isEqualTo("""
                2 tables failed in runtime_write (postgres, SQLSTATE 23514)
                  s.a: row of "a" violates "a_check": row contains (1, (x), it's)
                  Likewise: s.b2
                  Target: untouched, but partial for s.b2
                  Hint: Mend s.a

                2 tables failed in runtime_write (postgres, SQLSTATE 23514)
                  s.c: permission denied for table c
                  Likewise: s.d e
                  Target: untouched
                  Hint: Mend s.c

                1 table failed in runtime_write (postgres, SQLSTATE 23514)
                  s.odd: deadlock detected
                  Target: untouched
                  Hint: Mend s.odd
                """);
    }

    @Test
    void unquotedKeysValuesAndColumnsDoNotSplitAGroup() {
        List<TableFailure> failures = List.of(
                failure("a", "column code of the row with id=7: the value two words is too long", false),
                failure("b", "column note of the row with k=x, n=2: the value y is too long", false),
                failure("c", "the target w.c has no column email", false),
                failure("d", "the target w.d has no column x, y", false),
                failure("e", "column at of the row with id=7: the value y is not a date", false));

        assertThat(FailureGroups.describe(failures, "failed"))
                .filteredOn(line -> line.contains("Likewise"))
                .containsExactly("  Likewise: s.b", "  Likewise: s.d");
    }

    @Test
    void aTableNamedLikeAWordOfItsMessageStaysInItsGroup() {
        List<TableFailure> failures = Stream.of("permission", "orders")
                .map(name -> failure(name, "permission denied for table " + name, false))
                .toList();

        assertThat(FailureGroups.describe(failures, "failed").get(0)).startsWith("2 tables");
    }

    @Test
    void aLargeGroupNamesEveryTableOnShortLines() {
        List<TableFailure> failures = IntStream.range(0, 1000)
                .mapToObj(n -> failure("t" + n, "full", true))
                .toList();

        List<String> lines = FailureGroups.describe(failures, "failed");

        assertThat(lines).allMatch(line -> line.length() <= 101).contains("  Target: partial");
        assertThat(Pattern.compile("s\\.t\\d+")
                        .matcher(String.join("", lines))
                        .results()
                        .map(match -> match.group())
                        .distinct())
                .hasSize(1000);
    }

    @Test
    void jobWarningsComeAtOnceAndTableWarningsTogetherAtTheEnd() {
        log.warn(new TablePath("s", "b"), "zero dates");
        log.warn("no snapshot");
        log.warn("no snapshot");
        log.warn(new TablePath("s", "a"), "zero dates");
        log.ended(
                new JobReport("shop", RunKind.NEW, JobStatus.FINISHED, null, false, List.of(), Duration.ofSeconds(75)));

        assertThat(screen.toString(UTF_8)).isEqualTo("""
                warning: no snapshot
                warning: zero dates
                  s.a, s.b
                shop FINISHED: 0 of 0 tables copied; 0 rows in 1 min 15 s
                """);
    }

    @Test
    void controlCharactersAreSpelledOut() {
        log.tableFailed(failure("größe\033[2J", "a\nb\u009b" + (char) 0x202E, false));

        assertThat(screen.toString(UTF_8))
                .isEqualTo("failed: s.größe\\u001b[2J (runtime_write): a\\nb\\u009b\\u202e\n");
    }

    @Test
    void theLiveLineShowsThePaceAndMakesWayForMessages() {
        TextLog live = new TextLog(new Terminal(screen, screen, true));
        Speedometer speedometer = new Speedometer();
        speedometer.read(Duration.ZERO, new Progress(1000, 0, 0, 0, 0));

        live.pace(speedometer.read(Duration.ofSeconds(2), new Progress(1000, 250, 1, 50_000, 0.25)));
        live.warn("careful");

        String line = "\r\033[K\033[?7l[####------------] 250/1,000 tables, 1 failed, 25,000 rows/s, 6 s left\033[?7h";
        assertThat(screen.toString(UTF_8)).isEqualTo(line + "\r\033[Kwarning: careful\n" + line);
    }

    private static TableFailure failure(String table, String message, boolean partial) {
        TablePath path = new TablePath("s", table);
        return new TableFailure(
                path,
                Phase.RUNTIME_WRITE,
                "postgres",
                "Error",
                message,
                Instant.EPOCH,
                "23514",
                "Mend " + path,
                partial);
    }
}
