package dev.bulkhead.staging;

import static dev.bulkhead.staging.Rig.inserts;
import static dev.bulkhead.staging.Rig.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.staging.Lake.Moment;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class RepairTest {
    enum Staged {
        INTACT,
        LOST,
        CORRUPT
    }

    private static final List<Step> OF_A_COMMIT =
            List.of(Step.RECORD, Step.UPLOAD, Step.SLICE, Step.PUBLISH, Step.MARK_DONE);

    private final Lake lake = new Lake();

    @TempDir
    Path state;

    @TempDir
    Path elsewhere;

    private static List<FailPoints.Point> points(List<Step> steps) {
        return steps.stream()
                .flatMap(step -> Stream.of(new FailPoints.Point(step, false), new FailPoints.Point(step, true)))
                .toList();
    }

    static Stream<Arguments> crashes() {
        return points(OF_A_COMMIT).stream()
                .flatMap(point -> Stream.of(Staged.values()).map(staged -> Arguments.of(point, staged)));
    }

    /** One row is published, and two more are on their way. */
    private void crashAt(FailPoints.Point point) throws Exception {
        try (Rig first = Rig.claiming(lake, state)) {
            first.sendUpTo("a", 1);
            first.instants().flush();
        }
        try (Rig doomed = new Rig(lake, state, Options.DEFAULTS).claim(new Crash(point::equals))) {
            doomed.sendUpTo("a", 3);
            assertThatThrownBy(doomed.instants()::flush).hasMessage("crashed on purpose");
        }
    }

    static List<Path> stagedIn(Path state) throws IOException {
        return new StageFolder(state.resolve(StagingSink.FOLDER))
                .staged().stream().sorted().toList();
    }

    static void damage(Path state, Staged how) throws IOException {
        for (Path file : stagedIn(state)) {
            if (how == Staged.LOST) {
                Files.delete(file);
            } else if (how == Staged.CORRUPT) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[UnitWriter.HEADER.length() + 22] ^= 1;
                Files.write(file, bytes);
            }
        }
    }

    private void assertGoesOn(Rig rig) throws Exception {
        assertThat(lake.rows("a")).isEqualTo(inserts((int) rig.publishedMark("a")));
        rig.sendUpTo("a", 4);
        rig.instants().flush();
        assertThat(lake.rows("a")).isEqualTo(inserts(4));
        assertThat(lake.hidden()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("crashes")
    void aCrashAtAnyStepOfACommitLeavesNoGapAndNoDuplicate(FailPoints.Point point, Staged staged) throws Exception {
        crashAt(point);
        assertThat(lake.rows("a")).isIn(inserts(1), inserts(3));
        damage(state, staged);
        int at = points(OF_A_COMMIT).indexOf(point);
        boolean decided = at >= points(OF_A_COMMIT).indexOf(new FailPoints.Point(Step.SLICE, true));

        try (Rig repairer = Rig.claiming(lake, state)) {
            assertThat(lake.rows("a")).isEqualTo(inserts(staged == Staged.INTACT || decided ? 3 : 1));
            boolean unnoticed = at == 0 && staged == Staged.LOST;
            boolean done = point.equals(new FailPoints.Point(Step.MARK_DONE, true));
            assertThat(repairer.counts("a")).isEqualTo(new InstantCounts(0, 0, unnoticed || done ? 0 : 1));
            assertGoesOn(repairer);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRepairMayCrashAtEachOfItsSteps(Staged staged) throws Exception {
        crashAt(new FailPoints.Point(Step.UPLOAD, true));
        damage(state, staged);
        Set<FailPoints.Point> visited = ConcurrentHashMap.newKeySet();
        Crash crash;
        do {
            crash = new Crash(visited::add);
            try (Rig repairer = new Rig(lake, state, Options.DEFAULTS)) {
                repairer.claim(crash);
            } catch (AssertionError died) {
                assertThat(died).hasMessage("crashed on purpose");
            }
            assertThat(lake.rows("a")).isIn(inserts(1), inserts(3));
        } while (crash.hasHappened());

        assertThat(visited).containsAll(points(staged == Staged.INTACT ? OF_A_COMMIT : List.of(Step.REPAIR)));
        try (Rig next = Rig.claiming(lake, state)) {
            assertGoesOn(next);
        }
    }

    @Test
    void ofTwoRepairersAtOnceTheLaterGoesOnAndTheCommitIsMadeOnce() throws Exception {
        crashAt(new FailPoints.Point(Step.SLICE, true));
        Lake.Gate slow = lake.hold(Moment.COMMITTING, "a");
        FutureTask<Rig> earlier = new FutureTask<>(() -> Rig.claiming(lake, state));
        new Thread(earlier).start();
        slow.awaitCaller();

        try (Rig later = Rig.claiming(lake, elsewhere)) {
            assertGoesOn(later);
            slow.open();
            assertThatThrownBy(earlier::get).hasMessageContaining("another process has taken this job over");
            assertGoesOn(later);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITING", "WRITTEN", "COMMITTING", "COMMITTED"})
    void aCommitterThatTurnsUpLateChangesNothing(Moment moment) throws Exception {
        Lake.Gate frozen = lake.hold(moment, "a");
        try (Rig presumedDead = Rig.claiming(lake, state)) {
            presumedDead.sendUpTo("a", 2);
            presumedDead.checkpoint();
            frozen.awaitCaller();
            try (Rig successor = Rig.claiming(lake, elsewhere)) {
                assertGoesOn(successor);
                frozen.open();
                assertThatThrownBy(presumedDead.instants()::flush).hasMessageContaining("has taken this job over");
                successor.instants().repair();
                assertGoesOn(successor);
            }
        }
        try (Rig back = Rig.claiming(lake, state)) {
            assertGoesOn(back);
        }
    }

    @Test
    void aCommitThatHangsHoldsAStartUpForSecondsAndNotForItsTimeout() throws Exception {
        try (Rig first = Rig.claiming(lake, state)) {
            first.sendUpTo("a", 1);
            first.sendUpTo("b", 1);
        }
        Lake.Gate hang = lake.hold(Moment.COMMITTING, "a");
        try (Rig next = new Rig(lake, state, Options.DEFAULTS)) {
            CompletableFuture<Rig> start =
                    CompletableFuture.supplyAsync(() -> Unchecked.get(() -> next.claim(FailPoints.NONE)));
            hang.awaitCaller();
            Rig.soon().until(() -> next.counts("b").pending() == 0);
            next.pass(Duration.ofSeconds(11));
            start.get(Rig.PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(next.instants().stuck()).containsOnlyKeys(Rig.path("a"));
            assertThat(lake.rows("b")).isEqualTo(Rig.inserts(1));

            hang.open();
            next.instants().repair();
            Rig.soon().until(() -> next.instants().stuck().isEmpty());
            assertThat(lake.rows("a")).isEqualTo(Rig.inserts(1));
        }
    }

    @Test
    void theUploadOfADeadProcessIsRemovedAgainLessOftenAsItAges() throws Exception {
        crashAt(new FailPoints.Point(Step.UPLOAD, true));
        String upload = lake.hidden().keySet().iterator().next();
        try (Rig next = Rig.claiming(lake, state)) {
            next.pass(Duration.ofHours(1));
            next.instants().repair();
            lake.hidden().put(upload, List.of("late"));

            next.pass(Duration.ofMinutes(59));
            next.instants().repair();
            assertThat(lake.hidden()).containsKey(upload);
            next.pass(Duration.ofMinutes(1));
            next.instants().repair();
            assertThat(lake.hidden()).isEmpty();
        }
    }

    @Test
    void aRepairSparesTheFilesOfALiveWriter() throws Exception {
        Lake.Gate writing = lake.hold(Moment.WRITTEN, "a");
        try (Rig rig = Rig.claiming(lake, state)) {
            rig.sendUpTo("a", 2);
            rig.checkpoint();
            writing.awaitCaller();

            rig.instants().repair();

            assertThat(lake.hidden()).hasSize(1);
            writing.open();
            assertThat(lake.rows("a")).isEqualTo(inserts(2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void rowsThatThePositionHasPassedAreNeverLostUnnoticed(Staged staged) throws Exception {
        lake.refuse(Moment.WRITING, "a");
        try (Rig rig = Rig.claiming(lake, state)) {
            rig.sendUpTo("a", 2);
            rig.checkpoint();
            rig.awaitStuck("a");
            rig.checkpoint();
            assertThat(rig.publishedPosition()).isEqualTo(2);
        }
        lake.mend();
        damage(state, staged);

        try (Rig next = Rig.claiming(lake, state)) {
            assertThat(next.journal().keys(Note.Span.of(Journal.LAPSE, path("a"))))
                    .hasSize(staged == Staged.INTACT ? 0 : 1);
            assertThat(lake.rows("a")).isEqualTo(inserts(staged == Staged.INTACT ? 2 : 0));
        }
    }

    @Test
    void filesAfterAMissingOneAreNotPublished() throws Exception {
        try (Rig rig = Rig.claiming(lake, state)) {
            rig.sendUpTo("a", 3);
        }
        Files.delete(stagedIn(state).get(1));

        try (Rig next = Rig.claiming(lake, state)) {
            assertThat(lake.rows("a")).isEqualTo(inserts(1));
            assertGoesOn(next);
        }
    }

    @Test
    void damageWhileTheJobRunsConcernsOneTableAndKeepsThePositionBeforeIt() throws Exception {
        try (Rig rig = Rig.claiming(lake, state)) {
            rig.sendUpTo("a", 2);
            damage(state, Staged.CORRUPT);
            rig.sendUpTo("b", 1);
            rig.checkpoint();
            rig.instants().flush();

            assertThat(rig.awaitStuck("a")).hasMessageContaining("a staged file is missing or damaged");
            assertThat(lake.rows("b")).isEqualTo(inserts(1));
            assertThat(rig.publishedPosition()).isZero();
        }
        try (Rig next = Rig.claiming(lake, state)) {
            assertThat(next.warnings()).singleElement().asString().contains("read again");
            assertGoesOn(next);
        }
    }

    @Test
    void noFlippedBitOrCutEndPassesForAnIntactFile() throws Exception {
        try (Rig rig = Rig.claiming(lake, state)) {
            rig.sendUpTo("a", 1);
        }
        Path file = stagedIn(state).get(0);
        byte[] whole = Files.readAllBytes(file);
        assertThat(UnitReader.entryOf(file)).isPresent();
        Random random = new Random(1);
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            assertThat(UnitReader.entryOf(Files.write(file, flipped))).isEmpty();
            assertThat(UnitReader.entryOf(Files.write(file, Arrays.copyOf(whole, at))))
                    .isEmpty();
        }
    }

    @Test
    void theLogbookStaysSmallAndAMissingPageIsNoticed() throws Exception {
        try (Rig rig = Rig.claiming(lake, state)) {
            for (int checkpoint = 0; checkpoint < 200; checkpoint++) {
                rig.checkpoint();
            }
        }
        assertThat(lake.list()).hasSizeBetween(4, 70);
        try (Rig reader = new Rig(lake, elsewhere, Options.DEFAULTS)) {
            assertThat(reader.publishedPosition()).isEqualTo(200);
        }
        lake.delete(lake.list().stream().sorted().toList().get(1));

        assertThatThrownBy(() -> Rig.claiming(lake, state)).hasMessageContaining("logbook is damaged");
    }
}
