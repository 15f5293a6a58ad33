package dev.bulkhead.http;

import dev.bulkhead.assist.talk.Message.Order;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.engine.letters.Letterbox;
import dev.bulkhead.engine.letters.Replayed;
import dev.bulkhead.engine.watch.Lookout;
import dev.bulkhead.engine.watch.Queues;
import dev.bulkhead.engine.watch.Recent;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.model.AgentStatus;
import dev.bulkhead.model.Arrears;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;

/** A streaming job that does what its test says, and notes what it was told. */
public final class FakeControl implements Control, Watched, Lookout {
    public final Recent recent = new Recent(Clock.systemUTC());
    public volatile List<DeadLetter> letters = List.of();
    public final List<String> orders = new CopyOnWriteArrayList<>();
    public final CountDownLatch canceled = new CountDownLatch(1);
    public volatile List<TableStatus> tables = List.of();
    public volatile Optional<String> defaultSchema = Optional.empty();
    public volatile List<WorkerStatus> workers = List.of();
    public volatile List<AgentStatus> agents = List.of();
    public volatile boolean ready = true;
    public volatile List<Replayed> replayed = List.of();
    public volatile Wait<Drain> draining = timeout -> Drain.TIMED_OUT;
    public volatile Wait<Boolean> catchingUp = timeout -> true;

    /** What a call that waits for the job comes to. */
    public interface Wait<T> {
        T within(Duration timeout) throws Unable, InterruptedException;
    }

    public static TableStatus table(String schema, String name, TableState state, long lagMillis, long backlog) {
        TablePath path = new TablePath(schema, name);
        TableFailure failure = state == TableState.QUARANTINED
                ? new TableFailure(
                        path, Phase.RUNTIME_WRITE, "h2", "Refusal", "no room", Instant.EPOCH, null, "Make room", true)
                : null;
        return new TableStatus(path, state, 7, 0, Duration.ZERO, failure)
                .followed(new Arrears(Duration.ofMillis(lagMillis), backlog), List.of());
    }

    public static TableStatus streaming(String schema, String name) {
        return table(schema, name, TableState.STREAMING, 0, 0);
    }

    public JobReport report(JobStatus status, @Nullable String error) {
        return new JobReport("shop", RunKind.STREAM, status, error, false, tables, Duration.ZERO, workers, agents);
    }

    @Override
    public JobReport report() {
        return report(JobStatus.RUNNING, null);
    }

    @Override
    public boolean isReady() {
        return ready;
    }

    @Override
    public Optional<String> defaultSchema() {
        return defaultSchema;
    }

    @Override
    public void order(Order order, Set<TablePath> chosen) {
        orders.add(order + " " + new TreeSet<>(chosen));
    }

    @Override
    public boolean catchUp(Duration timeout) throws Unable, InterruptedException {
        return catchingUp.within(timeout);
    }

    @Override
    public Drain drain(Duration timeout) throws Unable, InterruptedException {
        return draining.within(timeout);
    }

    @Override
    public List<Replayed> replayLetters() {
        return replayed;
    }

    @Override
    public int discardLetters(List<TablePattern> chosen) {
        return (int) tables.stream()
                .map(TableStatus::table)
                .filter(Letterbox.choosing(chosen))
                .count();
    }

    @Override
    public void cancel() {
        canceled.countDown();
    }

    @Override
    public Job job() {
        return JobFile.copy("jdbc:h2:mem:from", "jdbc:h2:mem:to", List.of(), Map.of(), Connectors.load());
    }

    @Override
    public Control control() {
        return this;
    }

    @Override
    public String metrics() {
        return "up 1\n";
    }

    @Override
    public Lookout lookout() {
        return this;
    }

    @Override
    public Recent recent() {
        return recent;
    }

    @Override
    public Queues queues(Optional<TablePath> table) {
        return Queues.EMPTY;
    }

    @Override
    public List<DeadLetter> letters(TablePath table, int most) {
        return letters;
    }

    @Override
    public MBeanServer beans() {
        return MBeanServerFactory.newMBeanServer();
    }
}
