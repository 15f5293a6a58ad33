package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.bench.rig.Tool;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.util.List;

/** The workloads that copy a database once. */
public final class Copying {

    private Copying() {}

    public static Report many(Effort effort) throws Exception {
        return withinPostgres(effort, new Tables(effort.scaled(1000, 1), 1000), 1.0);
    }

    public static Report large(Effort effort) throws Exception {
        return withinPostgres(effort, new Tables(1, effort.scaled(5_000_000, 1000)), 1.5);
    }

    public static Report fromMariaDb(Effort effort) throws Exception {
        try (TestServer server = MariaDbServer.startDurable()) {
            Original original = Original.on(server, middling(effort));
            List<Timing> best =
                    effort.fastest(() -> List.of(original.copy(Tool.BULKHEAD), original.copy(Tool.PGLOADER)));
            return new Report(
                    original.tables() + ", MariaDB to PostgreSQL",
                    best,
                    Figure.Ratio.of(best.get(1), best.get(0)).atLeast(3.0));
        }
    }

    public static Report toMariaDb(Effort effort) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, middling(effort));
            List<Timing> best = effort.fastest(() -> List.of(
                    original.copy(MariaDbServer::startDurable, Tool.BULKHEAD),
                    original.copy(MariaDbServer::startDurable, Tool.JDBC)));
            return new Report(
                    original.tables() + ", PostgreSQL to MariaDB", best, Figure.Ratio.of(best.get(1), best.get(0)));
        }
    }

    private static Tables middling(Effort effort) {
        return new Tables(effort.scaled(100, 1), 20_000);
    }

    private static Report withinPostgres(Effort effort, Tables tables, double goal) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, tables);
            List<Timing> best = effort.fastest(() -> List.of(
                    original.copy(Tool.BULKHEAD),
                    original.copy(Tool.DUMP),
                    original.copy(Tool.JDBC),
                    original.copy(Tool.FLOOR)));
            Timing ours = best.get(0);
            return new Report(
                    tables + ", PostgreSQL to PostgreSQL",
                    best,
                    Figure.Ratio.of(best.get(1), ours).atLeast(goal),
                    Figure.Ratio.of(best.get(2), ours),
                    Figure.Ratio.of(best.get(3), ours));
        }
    }
}
