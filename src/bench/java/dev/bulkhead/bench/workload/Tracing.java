package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.util.List;

/** What it costs to trace one row in a hundred. The difference is small beside the noise, so it takes several rounds. */
public final class Tracing implements Workload {
    private static final int LEAST_ROUNDS = 5;

    @Override
    public Report run(Effort effort) throws Exception {
        Effort repeated = new Effort(Math.max(LEAST_ROUNDS, effort.rounds()), effort.scale());
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, new Tables(effort.scaled(100, 1), 30_000));
            List<Timing> best = repeated.fastest(() -> List.of(copy(original, "0"), copy(original, "0.01")));
            return new Report(
                    original.tables() + ", best of " + repeated.rounds(),
                    best,
                    new Figure.Cost("time added", Math.max(0, 100 * (best.get(1).over(best.get(0)) - 1)), 1, "%"));
        }
    }

    private static Timing copy(Original original, String rate) throws Exception {
        String setting = "trace.sample_rate=" + rate;
        return original.copy(
                PostgresServer::startDurable,
                sink -> Client.run(
                        setting,
                        original.contents().rows(),
                        Job.batch(original.address(), Address.of(sink)).setting(setting),
                        0));
    }
}
