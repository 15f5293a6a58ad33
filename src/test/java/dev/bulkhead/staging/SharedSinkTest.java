package dev.bulkhead.staging;

import static dev.bulkhead.staging.Rig.inserts;
import static dev.bulkhead.staging.Rig.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.staging.Lake.Moment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Several workers under one claim, each with a state folder that no later one has. */
@Timeout(120)
class SharedSinkTest {

    private final Lake lake = new Lake();
    private final List<Rig> all = new ArrayList<>();
    private boolean followed = true;

    @TempDir
    Path machines;

    @AfterEach
    void close() {
        all.forEach(Rig::close);
    }

    private Rig machine(Lake sink) throws Exception {
        Rig rig = new Rig(sink, machines.resolve("m" + all.size()), Options.DEFAULTS, followed);
        all.add(rig);
        return rig;
    }

    /** A worker for each text, whose letters are its tables. */
    private List<Rig> term(String... tables) throws Exception {
        List<Rig> workers = new ArrayList<>();
        for (String own : tables) {
            Rig rig = machine(lake);
            workers.add(rig);
            rig.serve(
                    new Journal.Member(
                            workers.size() - 1, tables.length, false, target -> own.contains(target.table())),
                    workers.get(0));
        }
        return workers;
    }

    private static Edit note(String kind, long value) {
        return Edit.replacing(new Note(Note.Key.ofJob(kind), Long.toString(value)));
    }

    private static List<String> read(Rig rig, String kind) throws Exception {
        return rig.journal().read(Note.Span.all(kind)).stream().map(Note::body).toList();
    }

    private List<String> stashes() {
        return lake.list().stream().filter(page -> page.startsWith("stash")).toList();
    }

    private void assertGoesOn(Rig owner, String table) throws Exception {
        owner.sendUpTo(table, 4);
        owner.instants().flush();
        assertThat(lake.rows(table)).isEqualTo(inserts(4));
    }

    @Test
    void workersThatRaceForEveryPageLoseNoneAndTheLogbookStaysSmall() throws Exception {
        List<String> tables = List.of("a", "b", "c");
        List<Rig> workers = term("a", "b", "c", "idle");
        workers.get(0).journal().write(Step.OPEN_RUN, note("early", 1));
        assertThat(read(workers.get(3), "early")).containsExactly("1");
        workers.get(0).journal().write(Step.FORGET, Edit.removing(Note.Span.all("early")));
        for (int round = 0; round < 4; round++) {
            int from = round * 20;
            List<FutureTask<Void>> racing = new ArrayList<>();
            for (String table : tables) {
                Rig rig = workers.get(racing.size());
                racing.add(new FutureTask<>(() -> {
                    for (int row = from + 1; row <= from + 20; row++) {
                        rig.sendUpTo(table, row);
                        rig.instants().flush();
                        rig.instants().repair();
                    }
                    return null;
                }));
            }
            racing.forEach(task -> new Thread(task).start());
            for (FutureTask<Void> task : racing) {
                task.get();
            }
            workers.get(0).pass(Duration.ofSeconds(11));
        }
        workers.get(0).instants().repair();

        assertThat(lake.list()).as("of 720 pages and more").hasSizeLessThan(400);
        assertThat(read(workers.get(3), "early")).isEmpty();
        for (Rig reader : List.of(workers.get(1), workers.get(3), machine(lake))) {
            for (String table : tables) {
                assertThat(reader.publishedMark(table)).isEqualTo(80);
                assertThat(lake.rows(table)).isEqualTo(inserts(80));
            }
        }
    }

    @Test
    void aPageThatTakesTheNameOfARemovedOneDoesNotCount() throws Exception {
        List<Rig> workers = term("a", "b");
        Lake.Gate frozen = lake.holdPage();
        FutureTask<Void> late = new FutureTask<>(() -> {
            workers.get(1).journal().write(Step.INTEND, note("late", 1));
            return null;
        });
        new Thread(late).start();
        frozen.awaitCaller();
        for (int page = 0; page < 200; page++) {
            workers.get(0).pass(Duration.ofSeconds(1));
            workers.get(0).journal().write(Step.INTEND, note("count", page));
        }

        frozen.open();

        assertThatThrownBy(late::get).hasMessageContaining("held up for so long");
        Rig next = term("ab").get(0);
        assertThat(read(next, "late")).isEmpty();
        assertThat(read(next, "count")).containsExactly("199");
    }

    @Test
    void othersSeeAPositionOnlyBehindItsRowsAndLeaveItsUploadAlone() throws Exception {
        List<Rig> workers = term("a", "b");
        Lake.Gate slow = lake.hold(Moment.WRITTEN, "b");
        workers.get(1).sendUpTo("b", 2);
        workers.get(1).checkpoint();
        slow.awaitCaller();

        assertGoesOn(workers.get(0), "a");
        workers.get(0).instants().repair();
        assertThat(read(workers.get(0), "position")).isEmpty();
        assertThat(workers.get(0).resumes("b")).isFalse();
        assertThat(workers.get(1).resumes("b")).isTrue();

        slow.open();
        workers.get(1).instants().flush();
        assertThat(read(workers.get(0), "position")).containsExactly("1");
        assertThat(lake.rows("b")).isEqualTo(inserts(2));
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITING", "WRITTEN", "COMMITTING", "COMMITTED"})
    void aFollowerThatWakesATermLaterChangesNothingAndMayTryAgain(Moment moment) throws Exception {
        Lake.Gate frozen = lake.hold(moment, "b");
        Rig sleeper = term("a", "b").get(1);
        sleeper.sendUpTo("b", 2);
        sleeper.checkpoint();
        frozen.awaitCaller();

        List<Rig> next = term("a", "b");
        assertGoesOn(next.get(1), "b");
        frozen.open();

        assertThatThrownBy(sleeper.instants()::flush)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.scope()).isEqualTo(Scope.SHARED))
                .hasMessageContaining("has taken this job over");
        next.get(0).instants().repair();
        assertGoesOn(next.get(1), "b");
        assertThat(lake.hidden()).isEmpty();
    }

    /** Two of its rows are in no target, and the position is past them. */
    private void leaveStuck(Rig owner, Moment moment) throws Exception {
        lake.refuse(moment, "b");
        owner.sendUpTo("b", 1);
        owner.instants().barrier(1);
        owner.sendUpTo("b", 2);
        owner.checkpoint();
        owner.awaitStuck("b");
        owner.checkpoint();
        assertThat(owner.publishedPosition()).isEqualTo(2);
        owner.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITING", "COMMITTING"})
    void aStuckTableGoesFromOwnerToOwnerWithoutAFreshCopy(Moment moment) throws Exception {
        leaveStuck(term("ab").get(0), moment);
        for (List<String> deal : List.of(List.of("a", "b"), List.of("b", "a"), List.of("a", "", "b"))) {
            List<Rig> workers = term(deal.toArray(String[]::new));
            workers.get(deal.indexOf("b")).awaitStuck("b");
            assertThat(workers.get(deal.indexOf("a")).instants().stuck()).isEmpty();
            assertThatThrownBy(() -> workers.get(deal.indexOf("a")).sendUpTo("b", 3))
                    .hasMessageContaining("is stuck");
        }
        Rig owner = all.get(all.size() - 1);
        assertThat(owner.journal().read(Rig.markOf("b"))).extracting(Note::body).containsExactly("2");

        lake.mend();
        owner.instants().repair();
        Rig.soon().until(() -> owner.instants().stuck().isEmpty());
        assertGoesOn(owner, "b");
        owner.instants().repair();
        assertThat(owner.journal().keys(Note.Span.all(Journal.LAPSE))).isEmpty();
        assertThat(stashes()).isEmpty();
    }

    @Test
    void aFollowersFirstCommitIsNoRepetitionOfOneThatTheLeadersRepairHasMade() throws Exception {
        List<String> tables = List.of("b", "c", "d");
        Rig former = term("abcd").get(0);
        for (String table : tables) {
            lake.refuse(Moment.WRITING, table);
            former.sendUpTo(table, 2);
            former.checkpoint();
            former.awaitStuck(table);
        }
        former.checkpoint();
        former.close();
        lake.mend();

        List<Rig> workers = term("a", "b", "c", "d");

        for (String table : tables) {
            assertThat(lake.rows(table)).isEqualTo(inserts(2));
            assertGoesOn(workers.get(1 + tables.indexOf(table)), table);
        }
    }

    @Test
    void whatALoneProcessHasLeftStuckReachesItsOwnerInACluster() throws Exception {
        leaveStuck(Rig.claiming(lake, machines.resolve("m0")), Moment.WRITING);
        assertThat(stashes()).isEmpty();

        Rig owner = term("a", "b").get(1);
        lake.mend();

        assertGoesOn(owner, "b");
        assertThat(owner.journal().keys(Note.Span.all(Journal.LAPSE))).isEmpty();
    }

    @Test
    void aStashThatIsCutOrChangedAnywhereNeverLeavesAGap() throws Exception {
        leaveStuck(term("a", "b").get(1), Moment.WRITING);
        lake.mend();
        Map<String, byte[]> intact = Map.copyOf(lake.pages());
        String name = stashes().get(0);
        Random random = new Random(1);
        int lapses = 0;
        for (int round = 0; round < 30; round++) {
            byte[] whole = intact.get(name);
            int at = random.nextInt(whole.length);
            byte[] damaged = Arrays.copyOf(whole, round % 2 == 0 ? at : whole.length);
            if (at < damaged.length) {
                damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
            Lake copy = new Lake();
            copy.pages().putAll(intact);
            copy.pages().put(name, damaged);

            Rig next = machine(copy).claim(FailPoints.NONE);

            int rows = copy.rows("b").size();
            assertThat(copy.rows("b")).isEqualTo(inserts(rows));
            assertThat(next.journal().keys(Note.Span.all(Journal.LAPSE))).hasSize(rows == 2 ? 0 : 1);
            assertThat(copy.list()).doesNotContain(name);
            lapses += rows == 2 ? 0 : 1;
        }
        assertThat(lapses).isPositive();
    }

    @Test
    void aDecidedCommitThatAFollowerMakesBringsNoNoteBackThatTheLeaderHasRemoved() throws Exception {
        followed = false;
        lake.refuse(Moment.COMMITTING, "b");
        Rig first = term("ab").get(0);
        first.sendUpTo("b", 2);
        first.instants().flush();
        Rig leader = machine(lake);
        leader.serve(new Journal.Member(0, 2, true, path("a")::equals), leader);
        assertThat(leader.journal().read(Rig.markOf("b"))).hasSize(1);
        leader.journal().write(Step.OPEN_RUN, Edit.removing(Rig.markOf("b")));
        lake.mend();

        machine(lake)
                .serve(new Journal.Member(1, 2, true, path("b")::equals), leader)
                .instants()
                .flush();

        assertThat(lake.rows("b")).isEqualTo(inserts(2));
        assertThat(leader.journal().read(Rig.markOf("b"))).isEmpty();
    }

    @Test
    void aWorkerWhosePathLeadsElsewhereNeitherJoinsNorStartsTheJobAnew() throws Exception {
        Rig leader = term("a", "b").get(0);
        Lake other = new Lake();
        for (int index : List.of(0, 1)) {
            assertThatThrownBy(() -> machine(other).serve(new Journal.Member(index, 2, true, any -> true), leader))
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.scope()).isEqualTo(Scope.FATAL))
                    .hasMessageContaining("sink.path");
        }
        assertThat(other.list()).isEmpty();
    }
}
