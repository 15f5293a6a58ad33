package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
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
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** What simple transforms cost, beside the same copy without any. */
public final class Transforming implements Workload {

    private static final String OTHERS = "id, quantity, price, remark, active, created, weight";

    /** {@code title} and {@code where} say in the source's SQL what has to arrive. */
    private record Case(String name, String transform, String title, String where) {}

    private static final List<Case> CASES = List.of(
            new Case("no transform", "", "title", "true"),
            new Case("keep", "{type: keep, columns: [" + OTHERS + ", title]}", "title", "true"),
            new Case(
                    "mask",
                    "{type: mask, columns: title, keep_last: 4}",
                    "repeat('*', length(title) - 4) || right(title, 4)",
                    "true"),
            new Case("hash", "{type: hash, columns: title}", "encode(sha256(title::bytea), 'hex')", "true"),
            new Case(
                    "sql",
                    "{type: sql, query: 'SELECT " + OTHERS + ", UPPER(title) AS title FROM t WHERE quantity > 0'}",
                    "upper(title)",
                    "quantity > 0"));

    @Override
    public Report run(Effort effort) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Tables tables = new Tables(1, effort.scaled(2_000_000, 1000));
            TestDatabase source = tables.createOn(server);
            Map<Case, Original> expected = new LinkedHashMap<>();
            for (Case each : CASES) {
                expected.put(each, new Original(tables, source, result(source, each)));
            }
            List<Timing> best = effort.fastest(() -> {
                List<Timing> round = new ArrayList<>();
                for (Case each : CASES) {
                    round.add(copy(expected.get(each), each));
                }
                return round;
            });
            return new Report(
                    tables + ", PostgreSQL to PostgreSQL",
                    best,
                    best.stream()
                            .skip(1)
                            .map(timing -> new Figure.Ratio(
                                    "with " + timing.who(), best.get(0).over(timing), OptionalDouble.empty()))
                            .toArray(Figure[]::new));
        }
    }

    private static Contents result(TestDatabase source, Case each) throws SQLException {
        String query = "(SELECT " + OTHERS + ", " + each.title() + " AS title FROM t1 WHERE " + each.where() + ") q";
        Contents.Digest digest = Contents.of(source, List.of(query)).tables().get(query);
        return new Contents(Map.of("t1", new Contents.Digest(digest.rows(), digest.hash(), true)));
    }

    private static Timing copy(Original original, Case each) throws Exception {
        return original.copy(
                PostgresServer::startDurable,
                sink -> Client.run(
                        each.name(),
                        original.contents().rows(),
                        Job.batch(original.address(), Address.of(sink))
                                .setting("transforms=[" + each.transform() + "]"),
                        0));
    }
}
