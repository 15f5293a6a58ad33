package dev.bulkhead.bench.workload;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Project;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.testing.DeployTools;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;

/** One agent's rate, from a log file through its spool and a job into PostgreSQL. */
public final class Collecting implements Workload {
    private static final double GOAL = 100_000;

    @Override
    public Report run(Effort effort) throws Exception {
        int lines = effort.scaled(3_000_000, 1000);
        Path log = Project.scratch().resolve("app.log");
        write(log, lines);
        List<Timing> best = effort.fastest(() -> List.of(collect(log, lines)));
        Files.delete(log);
        double share = lines / best.get(0).seconds() / GOAL;
        return new Report(
                String.format("%,d lines from one agent to PostgreSQL", lines),
                best,
                new Figure.Ratio("against 100,000 lines a second", share, OptionalDouble.of(1)));
    }

    private static void write(Path log, int lines) throws IOException {
        Random random = new Random(1);
        try (BufferedWriter out = Files.newBufferedWriter(log)) {
            for (int line = 1; line <= lines; line++) {
                out.write(
                        line + " INFO [worker-" + random.nextInt(16) + "] GET /api/orders/" + random.nextInt(1_000_000)
                                + " from 10.0." + random.nextInt(256) + "." + random.nextInt(256) + " status=200 took="
                                + random.nextInt(900) + "ms agent=curl/8.5 trace=" + Long.toHexString(random.nextLong())
                                + "\n");
            }
        }
    }

    private static Timing collect(Path log, int lines) throws Exception {
        int port = DeployTools.freePort();
        String token = UUID.randomUUID().toString();
        try (TestServer server = PostgresServer.startDurable()) {
            TestDatabase sink = server.database();
            Job job = Job.fromAgents(port, token, Address.of(sink));
            try (Client ingress = new Client(job.command())) {
                waitFor(() -> Files.exists(job.endpoint()), ingress);
                try (Client agent = new Client(agent(log, port, token))) {
                    waitFor(() -> hasArrived(sink, lines), ingress, agent);
                    double seconds = agent.seconds();
                    Client.Usage usage = agent.terminate();
                    check(sink, lines, Files.size(log));
                    return new Timing("Bulkhead's agent", lines, seconds, Optional.of(usage));
                }
            }
        }
    }

    private static List<String> agent(Path log, int port, String token) throws IOException {
        Path folder = Project.scratch();
        Path file = Files.writeString(
                folder.resolve("agent.yaml"), """
                name: bench
                job: {port: %d, token: %s}
                spool.dir: '%s'
                inputs: [{name: app, type: file, paths: '%s'}]
                """.formatted(port, token, folder.resolve("spool"), log));
        return List.of("env", "JAVA_OPTS=-Xmx64m", Project.launcher(), "agent", file.toString());
    }

    private static void waitFor(Callable<Boolean> state, Client... clients) {
        await().atMost(Client.PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .until(() -> {
                    for (Client client : clients) {
                        client.requireAlive();
                    }
                    return state.call();
                });
    }

    /** Looks only at the table's last pages, since counting its rows would take the cores that are being measured. */
    private static boolean hasArrived(TestDatabase sink, int lines) {
        String pages = sink.value("SELECT coalesce(pg_relation_size(to_regclass('app')) / 8192, 0)");
        return !pages.equals("0")
                && !sink.rows("SELECT 1 FROM app WHERE ctid >= '(%d,0)' AND message LIKE '%d %%'"
                                .formatted(Math.max(0, Long.parseLong(pages) - 2000), lines))
                        .isEmpty();
    }

    private static void check(TestDatabase sink, int lines, long bytes) {
        String found = sink.value("SELECT count(*), count(DISTINCT split_part(message, ' ', 1)::int),"
                + " sum(octet_length(message) + 1) FROM app");
        if (!found.equals(lines + "|" + lines + "|" + bytes)) {
            throw new IllegalStateException("The rows, distinct lines and bytes differ from the log's: " + found);
        }
    }
}
