package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Project;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The workloads between files and PostgreSQL. */
public final class Filing {
    private static final String PSQL = "psql \\copy";

    private Filing() {}

    /** Both load a table that is there already and has no key, so that only reading and loading count. */
    public static Report csv(Effort effort) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = keyless(Original.on(server, table(effort)));
            Path folder = Project.scratch();
            Path file = folder.resolve("t1.csv");
            export(original, file);
            List<Timing> best = effort.fastest(() -> List.of(
                    load(
                            original,
                            "Bulkhead",
                            sink -> Job.fromFiles(folder, sink).command()),
                    load(original, PSQL, sink -> psql(sink, "FROM", file))));
            return new Report(
                    original.tables() + ", CSV to PostgreSQL",
                    best,
                    Figure.Ratio.of(best.get(1), best.get(0)).atLeast(0.8));
        }
    }

    /** The files are checked by loading them into another database, which is not timed. */
    public static Report parquet(Effort effort) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = keyless(Original.on(server, table(effort)));
            List<Timing> best = effort.fastest(() -> {
                Path folder = Project.scratch();
                Timing ours = Client.run(
                        "Bulkhead",
                        original.contents().rows(),
                        Job.toFiles(original.address(), folder, "parquet").command(),
                        0);
                Path file = Project.scratch().resolve("t1.csv");
                Timing peer = export(original, file);
                load(original, "Bulkhead", sink -> Job.fromFiles(folder, sink).command());
                load(original, PSQL, sink -> psql(sink, "FROM", file));
                return List.of(ours, peer);
            });
            return new Report(
                    original.tables() + ", PostgreSQL to Parquet", best, Figure.Ratio.of(best.get(1), best.get(0)));
        }
    }

    private interface Loader {
        List<String> command(Address sink) throws IOException;
    }

    private static Timing load(Original original, String who, Loader loader) throws Exception {
        return original.copy(PostgresServer::startDurable, sink -> {
            sink.execute(Dialect.POSTGRES.create("t1", ""));
            return Client.run(who, original.contents().rows(), loader.command(Address.of(sink)), 0);
        });
    }

    private static Timing export(Original original, Path file) throws Exception {
        return Client.run(PSQL + " to CSV", original.contents().rows(), psql(original.address(), "TO", file), 0);
    }

    private static List<String> psql(Address database, String direction, Path file) {
        String copy = "\\copy t1 " + direction + " '" + file.toString().replace("'", "''") + "' (FORMAT csv, HEADER)";
        return List.of("psql", "-X", "-q", "-v", "ON_ERROR_STOP=1", "-c", copy, database.uri());
    }

    private static Original keyless(Original original) {
        Contents.Digest digest = original.contents().tables().get("t1");
        Contents contents = new Contents(Map.of("t1", new Contents.Digest(digest.rows(), digest.hash(), false)));
        return new Original(original.tables(), original.database(), contents);
    }

    private static Tables table(Effort effort) {
        return new Tables(1, effort.scaled(2_000_000, 1000));
    }
}
