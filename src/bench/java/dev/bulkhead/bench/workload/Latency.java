package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Follower;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The delay from a commit at the source to its commit at the sink: with all tables healthy, and with a tenth in quarantine. */
public final class Latency implements Workload {

    private static final int CHANGES_PER_SECOND = 2000;
    private static final String TRACKING = "track_commit_timestamp=on";

    private record Trial(String who, Delays delays, double perSecond, Client.Usage usage) {
        static final String HEADING = String.format(
                "%-18s %10s %10s %10s %9s %9s %9s %9s",
                "", "p50", "p99", "max", "inserts", "changes/s", "CPU", "memory");

        String line() {
            return String.format(
                    "%-18s %,7.0f ms %,7.0f ms %,7.0f ms %,9d %,9.0f %7.2f s %,6d MB",
                    who,
                    delays.medianMillis(),
                    delays.p99Millis(),
                    delays.maxMillis(),
                    delays.rows(),
                    perSecond,
                    usage.cpuSeconds(),
                    usage.peakMegabytes());
        }

        double p99() {
            return delays.p99Millis();
        }
    }

    @Override
    public Report run(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(1000, 10), 100);
        Duration warmUp = Duration.ofSeconds(effort.scaled(10, 2));
        Duration measured = Duration.ofSeconds(effort.scaled(30, 3));
        Function<TestDatabase, Load> load = source -> new Load(source, tables, CHANGES_PER_SECOND, warmUp, measured);
        List<Trial> best = effort.least(
                Trial::p99, () -> List.of(trial(tables, List.of(), load), trial(tables, tables.everyTenth(), load)));
        Trial healthy = best.get(0);
        Trial mixed = best.get(1);
        double reached = Math.min(healthy.perSecond(), mixed.perSecond()) / CHANGES_PER_SECOND;
        return new Report(
                String.format(
                        "%,d changes a second over %,d tables, for %d s after a warm-up of %d s that is left out",
                        CHANGES_PER_SECOND, tables.count(), measured.toSeconds(), warmUp.toSeconds()),
                List.of(),
                List.of(Trial.HEADING, healthy.line(), mixed.line()),
                List.of(
                        new Figure.Cost("p99", healthy.p99(), 250, " ms"),
                        Figure.Cost.multiple("p99 with a tenth in quarantine", mixed.p99() / healthy.p99(), 1.2),
                        new Figure.Cost("shortfall of the load", Math.max(0, 100 * (1 - reached)), 2, "%")));
    }

    private static Trial trial(Tables tables, List<String> refused, Function<TestDatabase, Load> load)
            throws Exception {
        try (TestServer sourceServer = PostgresServer.startDurable(TRACKING);
                TestServer sinkServer = PostgresServer.startDurable(TRACKING)) {
            TestDatabase source = tables.createOn(sourceServer);
            TestDatabase sink = sinkServer.database();
            try (Follower job = new Follower(Job.streaming(source, sink))) {
                job.awaitTables(TableState.STREAMING, tables.count());
                Tables.forEach(
                        sink,
                        refused,
                        table -> "ALTER TABLE " + table + " ADD CONSTRAINT shut CHECK (false) NOT VALID");
                Tables.forEach(source, refused, table -> Dialect.POSTGRES.fill(table, -1, -1));
                job.awaitTables(TableState.QUARANTINED, refused.size());
                Client.flushDisks();

                Load.Window window = load.apply(source).apply();

                // The quarantine lasts until the last measured row has arrived.
                FinishLine finish = FinishLine.draw(source, tables.names());
                List<String> healthy = refused.isEmpty() ? tables.names() : tables.allButEveryTenth();
                new FinishLine(healthy).awaitAt(sink, job.client()::requireAlive);
                job.awaitTables(TableState.QUARANTINED, refused.size());
                Tables.forEach(sink, refused, table -> "ALTER TABLE " + table + " DROP CONSTRAINT shut");
                job.retry();
                finish.awaitAt(sink, job.client()::requireAlive);
                Client.Usage usage = job.client().terminate();

                Contents.of(source, tables.names()).requireIn(sink, "Bulkhead");
                Delays delays = Delays.between(source, sink, healthy, tables.rows(), window);
                String who = refused.isEmpty() ? "all healthy" : refused.size() + " in quarantine";
                return new Trial(who, delays, window.perSecond(), usage);
            }
        }
    }
}
