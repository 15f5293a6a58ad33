package dev.bulkhead.outlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.Unheard;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.Mailbox;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestLetters;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutletCopyTest {

    private static final int ROWS = 2500;

    private final TestDatabase source = TestDatabase.h2();
    private final TestJob job = TestJob.between(source, source);

    @BeforeEach
    void twoTables() {
        source.execute("CREATE TABLE a (id int PRIMARY KEY, note varchar) AS SELECT x, 'n' FROM system_range(1, " + ROWS
                + "); CREATE TABLE b (n int) AS VALUES 7, 7");
    }

    private Mailbox mailbox(boolean oneByOne) {
        Mailbox mailbox = new Mailbox(oneByOne);
        job.into(mailbox.connector());
        return mailbox;
    }

    private static List<String> inserts(IntStream ids) {
        return ids.mapToObj(id -> "insert [" + id + ", n]").toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void refusedRowsBecomeLettersAndNoOtherIsSentTwice(boolean oneByOne) {
        Mailbox mailbox = mailbox(oneByOne);
        TestLetters letters = TestLetters.of(job);
        Set<Integer> bad = new TreeSet<>(List.of(1, 2, 1000, 1001, ROWS));
        new Random(8).ints(40, 1, ROWS).forEach(bad::add);
        List<String> badLines = inserts(bad.stream().mapToInt(id -> id));
        mailbox.refuse(Scope.ROW, line -> badLines.contains(line.substring(2)));

        job.succeed();

        List<String> expected = new ArrayList<>(inserts(IntStream.rangeClosed(1, ROWS)));
        expected.removeAll(badLines);
        expected.add("complete " + (ROWS - bad.size()));
        assertThat(mailbox.of("A")).isEqualTo(expected);
        assertThat(letters.ids()).containsExactlyElementsOf(bad);
        assertThat(letters.list().get(0).message()).isEqualTo("row with ID = 1: not wanted");

        mailbox.clear();
        mailbox.mend();
        assertThat(letters.replay()).containsOnly("WRITTEN");
        assertThat(mailbox.of("A")).isEqualTo(badLines);
        assertThat(letters.ids()).isEmpty();
    }

    @Test
    void aTableFailsAloneAndIsRetried() {
        Mailbox mailbox = mailbox(true);
        mailbox.refuse(Scope.ROW, "A insert [3, n]"::equals);

        TableFailure failure = job.failures().get("A");

        assertThat(failure.message()).isEqualTo("row with ID = 3: not wanted");
        assertThat(failure.pluginName()).isEqualTo("mailbox");
        assertThat(failure.partial()).isTrue();
        mailbox.mend();
        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);
        assertThat(mailbox.of("A")).hasSize(2 + ROWS + 1);
        assertThat(mailbox.of("B")).containsExactly("insert [7]", "insert [7]", "complete 2");
    }

    @Test
    void aRedeliveryGoesOnWhereTheOutletFailed() {
        Mailbox mailbox = mailbox(true);
        AtomicBoolean first = new AtomicBoolean(true);
        mailbox.refuse(Scope.TRANSIENT, line -> line.equals("A insert [1500, n]") && first.getAndSet(false));

        job.succeed();

        assertThat(first).isFalse();
        assertThat(mailbox.of("A")).hasSize(ROWS + 1).doesNotHaveDuplicates().endsWith("complete " + ROWS);
    }

    @Test
    void aCrashCostsNoCommittedChunk() {
        Mailbox mailbox = new Mailbox(false);
        TestDatabase large = PostgresServer.shared().database();
        large.execute("CREATE TABLE a (id int PRIMARY KEY, note text);"
                + "INSERT INTO a SELECT g, repeat('n', 200) FROM generate_series(1, " + ROWS + ") g; ANALYZE");
        TestJob chunked = TestJob.between(large, large)
                .into(mailbox.connector())
                .set("source.chunk_size", "64kB")
                .set("parallelism", "1");

        Crash.after(Step.CHUNK, 2).end(chunked);
        assertThat(mailbox.of("a").size()).isBetween(1, ROWS - 1);

        assertThat(chunked.succeed().kind()).isEqualTo(RunKind.RESUMED);
        assertThat(mailbox.of("a")).hasSize(ROWS + 1).doesNotHaveDuplicates().endsWith("complete " + ROWS);
    }

    @Test
    void aMirrorBeginsWithATruncation() {
        Mailbox mailbox = mailbox(true);
        job.set("sink.data_save_mode", "DROP_DATA").succeed();
        assertThat(mailbox.of("B")).containsExactly("truncate []", "insert [7]", "insert [7]", "complete 2");

        assertThat(job.set("sink.data_save_mode", "ERROR_WHEN_DATA_EXISTS")
                        .check()
                        .failures())
                .hasSize(2)
                .allMatch(failure -> failure.message().contains("only takes rows"));
    }

    @Test
    void anIncrementalTableSendsOnlyNewRows() {
        Mailbox mailbox = mailbox(true);
        job.set("source.tables", "[{name: B, incremental: {column: N}}]").succeed();
        mailbox.clear();
        source.execute("INSERT INTO b VALUES 8");

        job.succeed();

        assertThat(mailbox.of("B")).containsExactly("insert [8]", "complete 1");
    }

    @Test
    void checkLeavesNothingVerifyDeclinesAndDropForgets() throws Exception {
        Mailbox mailbox = mailbox(true);
        assertThat(job.check().failures()).isEmpty();
        assertThat(job.stateDir()).isEmptyDirectory();
        assertThat(mailbox.of("A")).isEmpty();

        job.succeed();
        assertThat(job.verification().compare().error()).contains("only takes rows");
        assertThat(job.stateDir().resolve(OutletConnector.JOURNALS)).isNotEmptyDirectory();
        JobDrop.atSink(job.job(), new Unheard());
        assertThat(job.stateDir().resolve(OutletConnector.JOURNALS)).isEmptyDirectory();
    }
}
