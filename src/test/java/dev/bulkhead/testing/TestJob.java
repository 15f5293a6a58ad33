package dev.bulkhead.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.engine.errand.JobCheck;
import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.verify.Verification;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.JobRunner;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job between two test databases, run in this process. Failing tables do not stop it unless the test says so. */
public final class TestJob {

    private static final Connectors CONNECTORS = Connectors.load();

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<TableFailure> announced = new CopyOnWriteArrayList<>();
    private final TestDatabase source;
    private final TestDatabase sink;
    private final Path stateDir;
    private volatile JobRunner runner;
    private FailPoints failPoints = FailPoints.NONE;
    private Connectors connectors = CONNECTORS;

    private TestJob(TestDatabase source, TestDatabase sink) {
        this.source = source;
        this.sink = sink;
        try {
            stateDir = Files.createTempDirectory(Files.createDirectories(Path.of("target", "jobs")), "job");
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        text("state.dir", stateDir.toString());
        text("source.url", source.url()).text("source.user", source.user());
        text("sink.url", sink.url()).text("sink.user", sink.user());
        set("job.retry.times", "0");
        set("multi_table.failure_policy", "CONTINUE_OTHER_TABLES");
    }

    public static TestJob between(TestDatabase source, TestDatabase sink) {
        return new TestJob(source, sink);
    }

    /** Sets a dotted key to a value in YAML's flow style, such as {@code [a, {name: b, where: "id > 1"}]}. */
    public TestJob set(String key, String yaml) {
        settings.put(key, yaml);
        return this;
    }

    /** Sets a dotted key to exactly this text. */
    public TestJob text(String key, String text) {
        return set(key, "'" + text.replace("'", "''") + "'");
    }

    /** Gives the job's {@code source} or {@code sink} a type without a URL, in the place of its database. */
    public TestJob typed(String end, String type) {
        settings.keySet().removeAll(List.of(end + ".url", end + ".user"));
        return set(end + ".type", type);
    }

    /** Has the job's {@code source} or {@code sink} ask a provider for its database. */
    public TestJob provided(String end, ProviderServer provider) {
        settings.keySet().removeAll(List.of(end + ".url", end + ".user"));
        return set("datasources.type", "http")
                .text("datasources.url", provider.url())
                .text("datasources.token", ProviderServer.TOKEN)
                .text(end + ".datasource", end);
    }

    /** Gives the job this sink, in the place of its database. */
    public TestJob into(Connector ownSink) {
        connectors = CONNECTORS.withSink(ownSink);
        return this;
    }

    public Job job() {
        String yaml = settings.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue())
                .collect(joining("\n"));
        try {
            return JobFile.parse(yaml, "test", connectors);
        } catch (Exception invalid) {
            throw new IllegalArgumentException(invalid);
        }
    }

    /** Runs the job to its end, whatever that is. */
    public JobReport run() {
        return run(Request.Mode.RUN);
    }

    public TestJob failingAt(FailPoints points) {
        failPoints = points;
        return this;
    }

    /** The same job as another machine would run it, with a state folder of its own. */
    public TestJob elsewhere() {
        TestJob other = new TestJob(source, sink);
        other.settings.clear();
        other.settings.putAll(settings);
        return other.text("state.dir", other.stateDir.toString());
    }

    public JobReport run(Request.Mode mode, String... tables) {
        Job job = job();
        Request request = new Request(
                mode,
                Stream.of(tables).map(TablePattern::parse).toList(),
                Unchecked.get(() -> StateFolder.readStatus(stateDir, "test")));
        try (StateFolder state = StateFolder.lock(stateDir)) {
            runner = new JobRunner(job, request, state, listener(), failPoints);
            return runner.run();
        } catch (Exception unforeseen) {
            throw new IllegalStateException(unforeseen);
        }
    }

    /** Runs the job, which has to copy every table. */
    public JobReport succeed() {
        JobReport report = run();
        assertThat(report.failures()).isEmpty();
        assertThat(report.error()).isNull();
        assertThat(report.status()).isEqualTo(JobStatus.FINISHED);
        return report;
    }

    /** Runs the job, which must meet no shared failure, and returns its failures by the tables' bare names. */
    public Map<String, TableFailure> failures() {
        JobReport report = run();
        assertThat(report.error()).isNull();
        return report.failures().stream()
                .collect(Collectors.toMap(failure -> failure.table().table(), failure -> failure));
    }

    /** Runs the job on a thread of its own. */
    public CompletableFuture<JobReport> start() {
        return CompletableFuture.supplyAsync(this::run, task -> new Thread(task, "test-job").start());
    }

    /** Cancels a job that is known to be under way. */
    public void cancel() {
        runner.cancel();
    }

    /** Of the latest run, once it has begun. */
    public Optional<Control> control() {
        return Optional.ofNullable(runner).map(JobRunner::control);
    }

    /** The latest run, once it has begun. */
    public Optional<Watched> watched() {
        return Optional.ofNullable(runner);
    }

    /** Of the tables that match, or of all. */
    public Verification verification(String... tables) {
        return new Verification(
                job(), Stream.of(tables).map(TablePattern::parse).toList(), listener(), Clock.systemUTC());
    }

    public Prediction check() {
        return JobCheck.predict(job(), listener());
    }

    /** The latest run's warnings; a table's begins with its path and a colon. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** The failures that the latest run has announced so far. */
    public List<TableFailure> announced() {
        return List.copyOf(announced);
    }

    public Path stateDir() {
        return stateDir;
    }

    private JobListener listener() {
        warnings.clear();
        announced.clear();
        return new JobListener() {
            @Override
            public void started(int tables, int workers) {}

            @Override
            public void tableFailed(TableFailure failure) {
                announced.add(failure);
            }

            @Override
            public void tableDone(TablePath table, long rows) {}

            @Override
            public void warn(String message) {
                warnings.add(message);
            }

            @Override
            public void warn(TablePath table, String message) {
                warnings.add(table + ": " + message);
            }
        };
    }
}
