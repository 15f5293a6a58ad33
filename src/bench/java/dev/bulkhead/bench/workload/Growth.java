package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Follower;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.util.List;
import java.util.Optional;

/** Whether ten times the tables, or the rows, take about ten times as long in the same heap. */
public final class Growth implements Workload {

    private static final String HEAP = "-Xmx512m";

    @Override
    public Report run(Effort effort) throws Exception {
        int tables = effort.scaled(1000, 1);
        int rows = effort.scaled(500_000, 100);
        List<Timing> few = inBothModes(effort, new Tables(tables, 100));
        List<Timing> many = inBothModes(effort, new Tables(10 * tables, 100));
        Timing shorter = inBatch(effort, new Tables(1, rows));
        Timing longer = inBatch(effort, new Tables(1, 10 * rows));
        return new Report(
                "ten times the tables or the rows, with " + HEAP,
                List.of(few.get(0), many.get(0), few.get(1), many.get(1), shorter, longer),
                Figure.Cost.multiple("ten times the tables", many.get(0).over(few.get(0)), 12),
                Figure.Cost.multiple(
                        "ten times the tables, to STREAMING", many.get(1).over(few.get(1)), 12),
                Figure.Cost.multiple("ten times the rows", longer.over(shorter), 11));
    }

    private static List<Timing> inBothModes(Effort effort, Tables tables) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, tables);
            return effort.fastest(() -> List.of(batch(original), streaming(original)));
        }
    }

    private static Timing inBatch(Effort effort, Tables tables) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, tables);
            return effort.fastest(() -> List.of(batch(original))).get(0);
        }
    }

    private static Timing batch(Original original) throws Exception {
        Tables tables = original.tables();
        return original.copy(PostgresServer::startDurable, sink -> {
            Job job = Job.batch(original.address(), Address.of(sink)).with(HEAP);
            return Client.run(tables.toString(), tables.totalRows(), job.command(), 0);
        });
    }

    private static Timing streaming(Original original) throws Exception {
        Tables tables = original.tables();
        return original.copy(PostgresServer::startDurable, sink -> {
            Job job = Job.streaming(original.database(), sink).with(HEAP);
            try (Follower follower = new Follower(job)) {
                follower.awaitTables(TableState.STREAMING, tables.count());
                double seconds = follower.client().seconds();
                Client.Usage usage = follower.client().terminate();
                // The next round finds the source without this one's slot and publication.
                Client.run("drop", 0, job.command("drop"), 0);
                return new Timing(tables + ", to STREAMING", tables.totalRows(), seconds, Optional.of(usage));
            }
        });
    }
}
