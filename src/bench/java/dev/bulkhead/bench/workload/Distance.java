package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.bench.rig.Tool;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.time.Duration;
import java.util.List;

/** Many small tables, with both servers far from the client. */
public final class Distance implements Workload {

    private static final Duration ROUND_TRIP = Duration.ofMillis(20);

    private record Trial(Timing timing, String trips) {}

    @Override
    public Report run(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(500, 1), 1000);
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, tables);
            List<Trial> best = effort.least(
                    trial -> trial.timing().seconds(),
                    () -> List.of(trial(original, Tool.BULKHEAD), trial(original, Tool.DUMP)));
            return new Report(
                    tables + " (half of many, since the peer is slow), " + ROUND_TRIP.toMillis()
                            + " ms to each server and back",
                    best.stream().map(Trial::timing).toList(),
                    best.stream().map(Trial::trips).toList(),
                    List.of(Figure.Ratio.of(best.get(1).timing(), best.get(0).timing())
                            .atLeast(5.0)));
        }
    }

    private static Trial trial(Original original, Tool tool) throws Exception {
        try (TestServer server = PostgresServer.startDurable();
                DelayingProxy toSource = new DelayingProxy(original.address().port(), ROUND_TRIP);
                DelayingProxy toSink = new DelayingProxy(server.port(), ROUND_TRIP)) {
            TestDatabase sink = server.database();
            Timing timing = original.time(
                    tool,
                    original.address().at(toSource.port()),
                    Address.of(sink).at(toSink.port()));
            original.contents().requireIn(sink, timing.who());
            double tables = original.tables().count();
            return new Trial(
                    timing,
                    String.format(
                            "round trips a table, %s: %.1f to the source, %.1f to the sink",
                            tool, toSource.roundTrips() / tables, toSink.roundTrips() / tables));
        }
    }
}
