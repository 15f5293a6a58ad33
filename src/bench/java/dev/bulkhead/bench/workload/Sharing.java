package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Crew;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Follower;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** One job on several processes, which here share one machine with the broker and both servers. */
public final class Sharing {
    private static final int WORKERS = 3;
    private static final int ROWS_A_SECOND = 10_000;
    private static final String LIMITED = "read_limit.rows_per_second: " + ROWS_A_SECOND + "\nsource.chunk_size: 1MB\n";

    /** The job files for so many processes; for none, those of one without a cluster. */
    private record Setting(KafkaServer kafka, int workers, String more) {
        List<Job> jobs(String mode, TestDatabase source, TestDatabase sink) throws IOException {
            String name = kafka.newName();
            List<Job> jobs = new ArrayList<>();
            while (jobs.size() < Math.max(1, workers)) {
                jobs.add(Job.write(
                        mode,
                        source,
                        sink,
                        "name: " + name + "\n" + more
                                + (workers == 0
                                        ? ""
                                        : """
                                state.url: '%s'
                                cluster: {brokers: '%s', min_workers: %d, worker: w%d}
                                """.formatted(
                                                Address.of(sink).uri(), kafka.brokers(), workers, jobs.size()))));
            }
            return jobs;
        }

        String who(String what) {
            return what + ", " + (workers == 0 ? "no cluster" : workers == 1 ? "1 worker" : workers + " workers");
        }
    }

    private Sharing() {}

    /** What a cluster costs where the machine sets the pace. */
    public static Report overhead(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(100, 1), 20_000);
        try (KafkaServer kafka = warmBroker();
                TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, tables);
            List<Timing> best = effort.fastest(() -> List.of(
                    copy(original, new Setting(kafka, 0, "")),
                    copy(original, new Setting(kafka, 1, "")),
                    copy(original, new Setting(kafka, WORKERS, "")),
                    follow(new Tables(tables.count(), 100), 5000, new Setting(kafka, 0, "")),
                    follow(new Tables(tables.count(), 100), 5000, new Setting(kafka, WORKERS, ""))));
            return new Report(
                    "copying " + tables + ", and following inserts into as many",
                    best,
                    ratio(best, 0, 1),
                    ratio(best, 0, 2),
                    ratio(best, 3, 4));
        }
    }

    /** What more workers bring where each one's own limit sets the pace, as a machine's would. */
    public static Report gain(Effort effort) throws Exception {
        int rows = effort.scaled(300_000, 3000);
        try (KafkaServer kafka = warmBroker();
                TestServer server = PostgresServer.startDurable()) {
            Original large = Original.on(server, new Tables(1, rows));
            Original many = Original.on(server, new Tables(150, rows / 150));
            Setting one = new Setting(kafka, 1, LIMITED);
            Setting several = new Setting(kafka, WORKERS, LIMITED);
            List<Timing> best = effort.fastest(() -> List.of(
                    copy(large, one),
                    copy(large, several),
                    copy(many, one),
                    copy(many, several),
                    follow(new Tables(150, 10), rows / 150, one),
                    follow(new Tables(150, 10), rows / 150, several)));
            return new Report(
                    String.format("%,d rows, at %,d a second for each worker", rows, ROWS_A_SECOND),
                    best,
                    ratio(best, 0, 1),
                    ratio(best, 2, 3),
                    ratio(best, 4, 5));
        }
    }

    /** From the leader's end until every table has a row that was committed after it. */
    public static Report takeover(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(100, 1), 100);
        try (KafkaServer kafka = warmBroker()) {
            Setting setting = new Setting(kafka, WORKERS, "");
            return new Report(
                    "taking over " + tables + " from the leader of " + WORKERS + " workers",
                    effort.fastest(() -> List.of(takeOver(tables, setting, false), takeOver(tables, setting, true))));
        }
    }

    private static Figure ratio(List<Timing> timings, int base, int other) {
        return new Figure.Ratio(
                timings.get(other).who(), timings.get(base).over(timings.get(other)), OptionalDouble.empty());
    }

    /** A broker's first group costs it seconds, which one in service has long spent. */
    private static KafkaServer warmBroker() throws Exception {
        KafkaServer kafka = KafkaServer.startDurable();
        try (TestServer server = PostgresServer.startDurable()) {
            copy(Original.on(server, new Tables(1, 1)), new Setting(kafka, 1, ""));
            return kafka;
        } catch (Exception failure) {
            kafka.close();
            throw failure;
        }
    }

    private static Timing copy(Original original, Setting setting) throws Exception {
        return original.copy(PostgresServer::startDurable, sink -> {
            try (Crew crew = new Crew(setting.jobs("batch", original.database(), sink))) {
                Client.Usage usage = crew.finish();
                return new Timing(
                        setting.who(original.tables().count() == 1 ? "one table" : "many tables"),
                        original.contents().rows(),
                        crew.first().client().seconds(),
                        Optional.of(usage));
            }
        });
    }

    /** The time runs from the first insert into a job that is streaming, until the sink has the last. */
    private static Timing follow(Tables tables, int inserts, Setting setting) throws Exception {
        return streaming(tables, setting, (source, sink, crew) -> {
            long began = System.nanoTime();
            Tables.forEach(
                    source,
                    tables.names(),
                    table -> Dialect.POSTGRES.fill(table, tables.rows() + 1, tables.rows() + inserts));
            FinishLine.draw(source, tables.names()).awaitAt(sink, crew::requireAlive);
            double seconds = (System.nanoTime() - began) / 1e9;
            return new Timing(
                    setting.who("changes"), (long) tables.count() * inserts, seconds, Optional.of(crew.stop()));
        });
    }

    private static Timing takeOver(Tables tables, Setting setting, boolean killed) throws Exception {
        return streaming(tables, setting, (source, sink, crew) -> {
            Follower leader = crew.takeLeader();
            long began = System.nanoTime();
            try (leader) {
                if (!killed) {
                    leader.client().terminate();
                }
            }
            FinishLine.draw(source, tables.names()).awaitAt(sink, crew::requireAlive);
            return new Timing(
                    killed ? "after SIGKILL" : "after SIGTERM", 0, (System.nanoTime() - began) / 1e9, Optional.empty());
        });
    }

    private interface Turn {
        Timing take(TestDatabase source, TestDatabase sink, Crew crew) throws Exception;
    }

    private static Timing streaming(Tables tables, Setting setting, Turn turn) throws Exception {
        try (TestServer sourceServer = PostgresServer.startDurable();
                TestServer sinkServer = PostgresServer.startDurable()) {
            TestDatabase source = tables.createOn(sourceServer);
            TestDatabase sink = sinkServer.database();
            try (Crew crew = new Crew(setting.jobs("streaming", source, sink))) {
                crew.first().awaitTables(TableState.STREAMING, tables.count());
                Timing timing = turn.take(source, sink, crew);
                Contents.of(source, tables.names()).requireIn(sink, timing.who());
                return timing;
            }
        }
    }
}
