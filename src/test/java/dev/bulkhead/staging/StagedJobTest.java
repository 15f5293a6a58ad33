package dev.bulkhead.staging;

import static dev.bulkhead.staging.Rig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.errand.JobRepair;
import dev.bulkhead.engine.letters.Replay;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.staging.Lake.Moment;
import dev.bulkhead.staging.RepairTest.Staged;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.Crash;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole jobs from PostgreSQL into a staging sink. */
class StagedJobTest extends LakeCase {
    @Test
    void aCopyInChunksShowsWholeAndOnceWhereverItCrashes() {
        enlarge();
        job.set("parallelism", "1");
        Set<FailPoints.Point> visited = new HashSet<>();
        Crash crash;
        JobReport report;
        do {
            job = visited.contains(new FailPoints.Point(Step.CLOSE_RUN, false)) || visited.size() % 3 == 0
                    ? job
                    : intoLake(job.elsewhere());
            crash = new Crash(visited::add);
            report = job.failingAt(crash).run();
            assertThat(report.failures()).isEmpty();
            assertThat(lake.rows("a").size()).isIn(0, 900);
        } while (crash.hasHappened());

        assertThat(report.status()).isEqualTo(JobStatus.FINISHED);
        assertThat(report.rowsWritten()).isEqualTo(901);
        assertThat(lake.rows("a")).hasSize(900).doesNotHaveDuplicates();
        assertThat(lake.rows("b")).containsExactly("I 1|y");
        assertThat(lake.hidden()).isEmpty();
        assertThat(visited).extracting(FailPoints.Point::step).contains(Step.CHUNK, Step.ARRIVE, Step.PUBLISH);
    }

    @Test
    void aCopyWhoseUploadsAreGoneFailsAloneAndIsReadAgain() {
        enlarge();
        lake.gather(new Publisher.Gathering(1, Duration.ZERO));
        lake.at(Moment.COMMITTING, "a", () -> {
            lake.mend();
            lake.hidden().values().removeIf(rows -> rows.contains("I 1|x"));
        });

        assertThat(job.failures()).containsOnlyKeys("a");
        assertThat(lake.rows("a")).isEmpty();
        assertThat(lake.rows("b")).hasSize(1);

        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);

        assertThat(lake.rows("a")).hasSize(900).doesNotHaveDuplicates();
        assertThat(lake.hidden()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITING", "COMMITTING"})
    void aFailedCommitFailsOneTableOfABatchRunAndARetryBringsIt(Moment moment) {
        lake.refuse(moment, "a");

        Map<String, TableFailure> failures = job.failures();

        assertThat(failures).containsOnlyKeys("a");
        assertThat(failures.get("a").phase()).isEqualTo(Phase.CHECKPOINT);
        assertThat(failures.get("a").partial()).isEqualTo(moment == Moment.COMMITTING);
        assertThat(lake.rows("b")).hasSize(1);
        assertThat(job.run(Request.Mode.RETRY).failures()).hasSize(1);

        lake.mend();
        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);
        assertThat(lake.rows("a")).containsExactly("I 1|x");
    }

    @Test
    void aRepairWithoutARunFinishesWhatWasStagedAndADropLeavesNoPage() throws Exception {
        Crash.after(Step.RECORD, 1).end(job.set("source.tables", "[a]"));
        Rig warnings = new Rig(lake, job.stateDir(), Options.DEFAULTS);

        JobRepair.Result result =
                JobRepair.run(job.job(), warnings, FailPoints.NONE).orElseThrow();

        assertThat(result.counts().values()).containsExactly(new InstantCounts(0, 0, 1));
        assertThat(lake.rows("a")).hasSize(1);
        job.succeed();
        assertThat(StateFolder.readStatus(job.stateDir(), "")
                        .orElseThrow()
                        .instants()
                        .repaired())
                .isOne();
        JobDrop.atSink(job.job(), warnings);
        assertThat(lake.pages()).isEmpty();
        assertThat(lake.rows("a")).hasSize(1);
    }

    @Test
    void aTargetWithRowsNeedsASaveMode() {
        job.succeed();
        assertThat(job.failures().get("a").phase()).isEqualTo(Phase.SAVE_MODE);
        job.set("sink.data_save_mode", "APPEND_DATA").succeed();
        assertThat(lake.rows("a")).hasSize(2);
        job.set("sink.data_save_mode", "DROP_DATA").succeed();
        assertThat(lake.rows("a")).hasSize(1);

        job.set("sink.table", "a").succeed();
        assertThat(lake.rows("a")).containsExactlyInAnyOrder("I 1|x", "I 1|y");
    }

    @Test
    void aRunReplacesItsOwnRowsOnlyIfTheTargetHasNoOthers() {
        job.set("source.tables", "[a]")
                .failingAt(new Crash(new FailPoints.Point(Step.CLOSE_RUN, false)::equals))
                .run();
        job.failingAt(FailPoints.NONE).set("source.tables", "[{name: a, where: 'id > 0'}]");
        lake.put("a", "I 1|x", "I 7|foreign");
        assertThat(job.check().failures()).singleElement().asString().contains("it holds others too");

        lake.put("a", "I 1|old");
        job.succeed();
        assertThat(lake.rows("a")).containsExactly("I 1|x");
    }

    @Test
    void aCheckFindsATargetThatCannotBeWritten() {
        lake.refuse(Moment.CHECKED, "a");

        assertThat(job.check().failures()).singleElement().asString().contains("no room for a");
        assertThat(lake.pages()).isEmpty();
    }

    @Test
    void aRefusedValueBecomesADeadLetterThatCanBeReplayed() throws Exception {
        source.execute("INSERT INTO a VALUES (2, 'bad'), (3, 'z')");
        assertThat(job.set("source.tables", "[a]").failures().get("a").message())
                .contains("id = 2");

        assertThat(job.set("dead_letters.enabled", "true").succeed().deadLetters())
                .isOne();
        assertThat(lake.rows("a")).containsExactly("I 1|x", "I 3|z");

        source.execute("UPDATE a SET note = 'good' WHERE id = 2");
        Job same = job.job();
        try (StateFolder state = StateFolder.hold(job.stateDir())) {
            Rig warnings = new Rig(lake, job.stateDir(), Options.DEFAULTS);
            new Replay(
                            same,
                            state.store(same.store()),
                            warnings,
                            (letter, fate, obstacle) -> {},
                            FailPoints.NONE,
                            () -> false)
                    .run();
        }
        assertThat(lake.rows("a")).containsExactly("I 1|x", "I 3|z", "I 2|good");
    }

    @Test
    void changesWaitToBeGatheredAndSoDoesTheSourceButNotAStopOrASchemaChange() throws Exception {
        lake.gather(new Publisher.Gathering(1 << 20, Duration.ofHours(1)));
        follow();
        awaitRows("a", "I 1|x");
        awaitRows("b", "I 1|y");
        source.execute("UPDATE a SET id = 2; DELETE FROM a");
        String inserted = source.value("INSERT INTO a VALUES (3, 'z') RETURNING pg_current_wal_insert_lsn()");
        soon().until(() -> status("a").rowsWritten() == 4);
        source.execute("INSERT INTO b VALUES (2, 'y')");
        soon().until(() -> status("b").instants().pending() > 0 && status("b").rowsWritten() == 2);
        assertThat(lake.rows("a")).hasSize(1);
        assertThat(isConfirmed(inserted)).isFalse();

        source.execute("ALTER TABLE a ADD more int; INSERT INTO a VALUES (4, 'w', 5)");
        soon().until(() -> status("a").rowsWritten() == 5);
        assertThat(stop().status()).isEqualTo(JobStatus.CANCELED);

        assertThat(lake.rows("a")).containsExactly("I 1|x", "B 1|NULL", "U 2|x", "D 2|NULL", "I 3|z", "I 4|w|5");
        assertThat(lake.events()).contains("add column more integer after 5 rows");
        soon().until(() -> isConfirmed(inserted));
    }

    @Test
    void aRefusedUpdateIsSetAsideAndAValueThatTheLogOmitsIsFetched() {
        source.execute("ALTER TABLE a ALTER note SET STORAGE EXTERNAL; UPDATE a SET note = repeat('n', 9000)");
        String wide = "n".repeat(9000);
        job.set("dead_letters.enabled", "true");
        follow();
        awaitRows("a", "I 1|" + wide);
        awaitRows("b", "I 1|y");

        source.execute("UPDATE a SET id = id; UPDATE b SET note = 'bad'; INSERT INTO b VALUES (2, 'z')");

        awaitRows("b", "I 1|y", "I 2|z");
        soon().until(() -> status("b").deadLetters() == 1 && lake.rows("a").size() == 2);
        assertThat(lake.rows("a").get(1)).endsWith(" 1|" + wide);
    }

    @Test
    void aFollowedTableWhoseCommitFailsIsIsolatedAndHeals() {
        getStuck();
        source.execute("INSERT INTO a VALUES (3, 'x')");
        awaitQuarantine("a", Phase.CHECKPOINT);
        awaitMetric("bulkhead_instants_stuck 1");

        lake.mend();

        awaitRows("a", "I 1|x", "I 2|x", "I 3|x");
        soon().until(() -> status("a").state() == TableState.STREAMING);
        awaitMetric("bulkhead_instants_repaired 1");
    }

    private void awaitMetric(String line) {
        soon().untilAsserted(
                        () -> assertThat(job.watched().orElseThrow().metrics()).contains(line));
    }

    @Test
    void aTableThatWaitsForTheRoomThatAnotherHasTakenDoesNotPassForStuck() throws Exception {
        job.set("sink.commit.max_pending_size", "1MB").set("checkpoint.timeout", "700ms");
        follow();
        awaitRows("a", "I 1|x");
        awaitRows("b", "I 1|y");
        Lake.Gate slow = lake.hold(Moment.COMMITTING, "a");
        source.execute("INSERT INTO a VALUES (2, repeat('x', 1100000))");
        slow.awaitCaller();

        source.execute("INSERT INTO b VALUES (2, 'y')");

        try {
            soon().during(Duration.ofSeconds(2))
                    .until(() -> status("b").failure() == null && lake.rows("b").size() == 1);
        } finally {
            slow.open();
        }
        awaitRows("b", "I 1|y", "I 2|y");
    }

    @Test
    void aFreshCopyAsksToSpareTheRowsOfOtherJobs() throws Exception {
        follow();
        awaitRows("a", "I 1|x");
        source.execute("UPDATE a SET note = 'z'");

        order(Control.Order.RESYNC, "a");

        awaitRows("a", "I 1|z");
        assertThat(lake.modes()).contains(Commit.Mode.REPLACE_OWN).doesNotContain(Commit.Mode.REPLACE);
    }

    @Test
    void aResyncTakesThePlaceOfChangesThatCanNeverBeWritten() throws Exception {
        enlarge();
        follow();
        soon().until(() -> lake.rows("a").size() == 900);
        source.execute("UPDATE a SET note = 'unwritable' WHERE id = 1");
        soon().until(() -> status("a").state() == TableState.QUARANTINED);
        source.execute("UPDATE a SET note = 'mended' WHERE id = 1");

        order(Control.Order.RESYNC, "a");

        soon().until(() -> lake.rows("a").contains("I 1|mended") && status("a").state() == TableState.STREAMING);
        assertThat(lake.rows("a")).hasSize(900).doesNotHaveDuplicates();
    }

    @Test
    void aTableIsCopiedAfreshIfNeitherItsStagedFilesNorTheSourceHaveItsChanges() throws Exception {
        getStuck();
        stop();
        lake.mend();
        RepairTest.damage(job.stateDir(), Staged.LOST);

        follow();

        awaitRows("a", "I 1|x", "I 2|x");
        awaitWarning("Marked for a fresh copy");
        assertThat(lake.events().stream().filter("commit b"::equals)).hasSize(2);
    }

    @Test
    void changesThatWereOnlyStagedAreReadAgainOnAnotherMachine() throws Exception {
        follow();
        awaitRows("a", "I 1|x");
        awaitRows("b", "I 1|y");
        stop();
        job.failingAt(Crash.after(Step.UPLOAD, 1));
        follow();
        source.execute("UPDATE a SET note = 'z'");
        assertThat(run.get(Rig.PATIENCE_SECONDS, TimeUnit.SECONDS).error()).isNotNull();

        job = intoLake(job.elsewhere());
        follow();

        awaitRows("a", "I 1|x", "U 1|z");
    }
}
