package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.util.List;

/** Whether the tables that fail slow the others down. Every tenth target is there already, with a check constraint. */
public final class Broken implements Workload {

    private static final int SOME_TABLES_FAILED = 3;

    @Override
    public Report run(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(1000, 10), 1000);
        try (TestServer server = PostgresServer.startDurable()) {
            Original all = Original.on(server, tables);
            Original healthy =
                    new Original(tables, all.database(), Contents.of(all.database(), tables.allButEveryTenth()));
            List<Timing> best = effort.fastest(() -> List.of(
                    healthy.copy(PostgresServer::startDurable, sink -> refusing(healthy, sink)),
                    all.copy(
                            PostgresServer::startDurable,
                            sink -> copy("Bulkhead with none refused", all, sink, 0, 0))));
            return new Report(
                    tables + ", of which the sink refuses "
                            + tables.everyTenth().size(),
                    best,
                    Figure.Ratio.of(best.get(1), best.get(0)).atLeast(0.95));
        }
    }

    private static Timing refusing(Original original, TestDatabase sink) throws Exception {
        Tables tables = original.tables();
        Timing timing = copy("Bulkhead", original, sink, tables.rows() / 2, SOME_TABLES_FAILED);
        if (Contents.of(sink, tables.everyTenth()).rows() > 0) {
            throw new IllegalStateException("Bulkhead left rows in the targets that refused their tables");
        }
        return timing;
    }

    private static Timing copy(String who, Original original, TestDatabase sink, int refusedId, int exitCode)
            throws Exception {
        Tables.forEach(
                sink,
                original.tables().everyTenth(),
                table -> Dialect.POSTGRES.create(table, "PRIMARY KEY CHECK (id <> " + refusedId + ")"));
        Job job = Job.batch(original.address(), Address.of(sink));
        return Client.run(who, original.contents().rows(), job.command(), exitCode);
    }
}
