package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.state.EndpointFile;
import dev.bulkhead.state.StatusJson;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.Processes;
import dev.bulkhead.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** A job file with a cluster, and workers that {@code run} it in this process, each with a state folder of its own. */
final class Workers implements AutoCloseable {

    private record Run(Cancellation signals, ByteArrayOutputStream output, CompletableFuture<Integer> exit) {}

    private final Path folder;
    private final Path job;
    private final Map<String, Run> runs = new LinkedHashMap<>();

    Workers(Path folder, TestDatabase source, TestDatabase sink, String more) throws IOException {
        KafkaServer kafka = KafkaServer.shared();
        this.folder = folder;
        this.job = Files.writeString(folder.resolve("shop.yaml"), """
                name: %s
                mode: streaming
                state: {url: '%s', user: admin}
                cluster: {brokers: '%s', partitions: 6, session_timeout: 30s}
                checkpoint.interval: 100ms
                source.discovery_interval: 300ms
                job.retry.interval: 100ms
                multi_table: {failure_policy: CONTINUE_OTHER_TABLES, heal_interval: 1h}
                source: {url: '%s', user: admin}
                sink: {url: '%s', user: admin, flush.interval: 20ms}
                %s
                """.formatted(
                        kafka.newName(),
                        PostgresServer.shared().database().url(),
                        kafka.brokers(),
                        source.url(),
                        sink.url(),
                        more));
    }

    void start(String worker, String... options) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Cancellation signals = new Cancellation(() -> {});
        String[] line = runLine(worker, options);
        runs.put(
                worker,
                new Run(
                        signals,
                        output,
                        CompletableFuture.supplyAsync(
                                () -> new Cli(new Terminal(output, output, false), Map.of(), signals).execute(line),
                                task -> new Thread(task, worker).start())));
    }

    /** Starts a worker that can be frozen and killed. The caller ends it. */
    Process spawn(String worker, String... options) throws IOException {
        return Processes.java(List.of(), Main.class, runLine(worker, options))
                .redirectOutput(folder.resolve(worker + ".log").toFile())
                .start();
    }

    /** Gives a command on a machine, where a worker may run or not. */
    Invocation on(String machine, String command, String... arguments) {
        return Invocation.of((Object[]) line(machine, command, arguments));
    }

    private String[] runLine(String worker, String... options) {
        return line(
                worker,
                "run",
                Stream.concat(Stream.of("--set", "cluster.worker=" + worker), Stream.of(options))
                        .toArray(String[]::new));
    }

    private String[] line(String machine, String command, String... arguments) {
        return Stream.of(command.split(" "), new String[] {job.toString()}, arguments, new String[] {
                    "--set", "state.dir=" + folder.resolve(machine)
                })
                .flatMap(Stream::of)
                .toArray(String[]::new);
    }

    JobReport status(String machine) throws IOException {
        return StatusJson.readReport(
                Json.read(on(machine, "status", "--json").expect(0).out()));
    }

    /** Unlike the command, it does not make do with the last checkpoint's if the worker is slow to answer. */
    JobReport live(String worker) throws IOException {
        return StatusJson.readReport(Json.read(get(worker, "/api/status")));
    }

    /** Returns once the machine knows of so many workers, which follow all tables. */
    JobReport awaitAtWork(String machine, int workers, int tables) throws IOException {
        until(() -> {
            assertThat(on(machine, "status").out())
                    .contains("RUNNING: " + tables + " of " + tables + " tables streaming");
            JobReport report = status(machine);
            assertThat(report.workers()).hasSize(workers);
            assertThat(report.tables())
                    .hasSize(tables)
                    .allMatch(table -> table.state() == TableState.STREAMING
                            && report.workers().stream()
                                    .anyMatch(worker -> worker.role() != WorkerStatus.Role.STANDBY
                                            && table.worker().equals(Optional.of(worker.name()))));
        });
        return status(machine);
    }

    String get(String worker, String path) throws IOException {
        EndpointFile endpoint = EndpointFile.read(folder.resolve(worker)).orElseThrow();
        URLConnection request = URI.create(endpoint.url() + path).toURL().openConnection(java.net.Proxy.NO_PROXY);
        request.setRequestProperty("Authorization", "Bearer " + endpoint.token());
        try (InputStream answer = request.getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** As SIGTERM does. Returns the exit code. */
    int terminate(String worker) {
        run(worker).signals().ask();
        return exit(worker);
    }

    int exit(String worker) {
        until(() -> assertThat(run(worker).exit()).isDone());
        return run(worker).exit().join();
    }

    String output(String worker) {
        return run(worker).output().toString(StandardCharsets.UTF_8);
    }

    private Run run(String worker) {
        return Objects.requireNonNull(runs.get(worker));
    }

    void until(ThrowingRunnable assertion) {
        try {
            Awaitility.await()
                    .atMost(Duration.ofSeconds(Long.getLong("patience", 90)))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(100))
                    .untilAsserted(assertion);
        } catch (ConditionTimeoutException never) {
            throw new AssertionError(never.getMessage() + "\n" + this, never);
        }
    }

    @Override
    public String toString() {
        return runs.keySet().stream()
                .map(worker -> worker + ":\n" + output(worker))
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void close() {
        runs.values().forEach(run -> run.signals().ask());
        runs.keySet().forEach(this::exit);
    }
}
