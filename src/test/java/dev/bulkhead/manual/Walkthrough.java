package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.json.Json;
import dev.bulkhead.testing.DeployTools;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** Follows one example as a reader would. Every command has to exit 0, and every job that runs has to move rows. */
final class Walkthrough implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));
    private static final Set<String> NEED_A_RUNNING_JOB = Set.of("pause", "resume", "resync", "stop");
    private static final Set<String> NEED_A_PAST_RUN =
            Set.of("status", "history", "verify", "explain", "retry", "repair", "drop", "dead-letters", "trace");

    private final Desk desk;
    private final ManualServers servers;
    private final StandIns standIns;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Process> running = new ArrayList<>();
    private String job = "";

    Walkthrough(Desk desk, ManualServers servers, String example) throws Exception {
        this.desk = desk;
        this.servers = servers;
        servers.clear();
        desk.clear();
        Props.layFiles(desk, servers);
        standIns = new StandIns(servers, desk.folder(), example);
    }

    void write(String name, String text) throws IOException {
        variables.putAll(standIns.variables(text));
        desk.write(name, standIns.map(text));
    }

    /** Saves a job, or a part of one together with the rest. */
    void save(String name, String part) throws Exception {
        job = Props.wholeJob(part);
        if (job.replaceAll(" #.*", "").contains("s3://") && !job.contains("endpoint")) {
            // Without one, the job would go to Amazon.
            job += (job.indexOf("s3://") > job.indexOf("sink") ? "sink" : "source") + ".s3.endpoint: http://minio\n";
        }
        if (job.contains("datasources.yaml")) {
            write("run/secrets/datasources.yaml", Props.DATASOURCES);
        }
        if (job.contains("source:\n  type: kafka")) {
            Props.publish(servers.kafka(), job);
        }
        // One worker stands for all.
        write(name, job.replaceAll("min_workers: \\d+", "min_workers: 1"));
    }

    /** Reads a job as the product does, and connects to nothing. */
    void validate(String part) {
        String whole = Props.wholeJob(part);
        assertThat(JobFile.parse(standIns.onDesk(whole), "shop", standIns.variables(whole), Connectors.load(List.of())))
                .isNotNull();
    }

    /** Starts an edge job and an agent, and waits until a line has gone from one to the other. */
    void collect(String edgeJob, String agent) throws Exception {
        String port = String.valueOf(DeployTools.freePort());
        save("edge.yaml", edgeJob);
        write("agent.yaml", agent);
        running.add(desk.start("bulkhead run edge.yaml --set source.port=" + port, variables));
        running.add(desk.start("bulkhead agent agent.yaml --set job.max_backoff=1s --set job.port=" + port, variables));
        awaitRows();
    }

    /** Types commands. A job file that they name and do not write holds the given job. */
    void type(List<String> commands, String shown) throws Exception {
        for (String command : commands) {
            variables.putAll(standIns.variables(command));
            if (command.contains("endpoint.json") || command.contains("$url")) {
                prepare(List.of("pause", "shop.yaml"), shown);
                Json.Tree endpoint = Json.read(Files.readString(desk.folder().resolve(".bulkhead/shop/endpoint.json")));
                variables.putAll(Map.of(
                        "url",
                        endpoint.get("url").text(),
                        "token",
                        endpoint.get("token").text()));
            }
            List<List<String>> calls = Shell.calls(command);
            for (List<String> call : calls) {
                prepare(call, shown);
            }
            execute(command, calls.stream().anyMatch(call -> call.get(0).matches("run|copy")));
        }
    }

    /** Brings about what the page's prose says has happened before this call. */
    private void prepare(List<String> call, String shown) throws Exception {
        String verb = call.get(0);
        String file = call.stream()
                .filter(word -> word.matches("[\\w-]+\\.(yaml|conf)"))
                .findFirst()
                .orElse("");
        if (verb.equals("ask")) {
            variables.putAll(standIns.model());
        } else if (verb.equals("agent")) {
            collect(Props.EDGE_JOB, Props.AGENT + Props.INPUTS);
            // The agent records how it stands only twice a second.
            await().atMost(PATIENCE)
                    .until(() -> desk.start("bulkhead agent agent.yaml --status", variables)
                                    .waitFor()
                            == 0);
        } else if (file.endsWith(".conf")) {
            write(file, Props.SEATUNNEL);
        } else if (!file.isEmpty()) {
            boolean steers = NEED_A_RUNNING_JOB.contains(verb);
            if (!Files.exists(desk.folder().resolve(file))) {
                save(file, steers && !shown.contains("mode: streaming") ? shown + "mode: streaming\n" : shown);
            }
            if (steers
                    ? running.isEmpty()
                    : NEED_A_PAST_RUN.contains(verb) && desk.statusFiles().isEmpty()) {
                execute("bulkhead run " + file, true);
            }
        }
    }

    private void execute(String command, boolean runsAJob) throws Exception {
        if (runsAJob) {
            stop();
            for (Path earlier : desk.statusFiles()) {
                Files.delete(earlier);
            }
        }
        Process process = desk.start(standIns.map(command), variables);
        if (runsAJob
                && (job.contains("mode: streaming")
                        || command.replaceAll(" #.*", "").contains("--follow"))) {
            running.add(process);
            awaitRows();
        } else {
            expectSuccess(process);
            assertThat(!runsAJob || rowsHaveArrived())
                    .as("rows have arrived:%n%s", desk.output())
                    .isTrue();
        }
    }

    private void awaitRows() throws Exception {
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(25))
                    .until(() -> rowsHaveArrived() || !running.stream().allMatch(Process::isAlive));
        } catch (ConditionTimeoutException none) {
            stop();
        }
        assertThat(rowsHaveArrived())
                .as("rows have arrived:%n%s", desk.output())
                .isTrue();
    }

    private boolean rowsHaveArrived() throws IOException {
        List<Json.Tree> tables = new ArrayList<>();
        for (Path file : desk.statusFiles()) {
            Json.read(Files.readString(file)).find("tables").ifPresent(listed -> tables.addAll(listed.items()));
        }
        return tables.stream().allMatch(table -> table.get("state").text().matches("STREAMING|DONE"))
                && tables.stream().anyMatch(table -> table.get("rows_written").number() > 0);
    }

    private void expectSuccess(Process process) throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("ended in time:%n%s", desk.output())
                .isTrue();
        // Jolokia tells of a failure in the body alone.
        assertThat(desk.output()).doesNotContain("\"error_type\"");
        assertThat(process.exitValue()).as("the exit code:%n%s", desk.output()).isZero();
    }

    void execute(Block sql) {
        boolean isMySql = sql.has("IDENTIFIED BY|\\.\\* TO|SET GLOBAL|`");
        TestDatabase database = standIns.database(isMySql ? servers.mariaDb : servers.postgres, "db1", "/shop");
        String script = sql.text().replace(" shop.", " " + (isMySql ? database.name() : "public") + ".");
        // As a client does, it commits each statement by itself.
        Pattern.compile(";( *--.*)?\\n").splitAsStream(script).forEach(database::execute);
    }

    private void stop() throws Exception {
        desk.interrupt();
        List<Process> stopped = List.copyOf(running);
        running.clear();
        for (Process process : stopped) {
            expectSuccess(process);
        }
    }

    @Override
    public void close() {
        try (standIns) {
            Unchecked.get(() -> {
                stop();
                return this;
            });
        }
    }
}
