package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Follower;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Project;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** A streaming job takes a burst of inserts into files, once with every commit held back. */
public final class SlowCommit implements Workload {
    private static final int ROWS_PER_TRANSACTION = 5000;

    @Override
    public Report run(Effort effort) throws Exception {
        int transactions = effort.scaled(240, 2);
        List<Timing> best = effort.fastest(() -> List.of(
                turn("commits at once", Duration.ZERO, transactions),
                turn("each commit 5 s late", Duration.ofSeconds(5), transactions)));
        return new Report(
                String.format("%,d inserts, PostgreSQL to CSV", best.get(0).rows()),
                best,
                Figure.Cost.multiple(
                        "time to write with late commits", best.get(1).over(best.get(0)), 1.2));
    }

    private static Timing turn(String who, Duration delay, int transactions) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            TestDatabase source = server.database();
            source.execute(Dialect.POSTGRES.create("t1"));
            Path files = Project.scratch();
            long rows = (long) transactions * ROWS_PER_TRANSACTION;
            Timing timing;
            try (Follower job = new Follower(Job.streamingToCsv(Address.of(source), files, delay))) {
                job.awaitTables(TableState.STREAMING, 1);
                long started = System.nanoTime();
                for (long first = 1; first <= rows; first += ROWS_PER_TRANSACTION) {
                    source.execute(Dialect.POSTGRES.fill("t1", first, first + ROWS_PER_TRANSACTION - 1));
                }
                job.awaitRows(rows);
                double seconds = (System.nanoTime() - started) / 1e9;
                timing = new Timing(who, rows, seconds, Optional.of(job.client().terminate()));
            }
            Contents.of(source, List.of("t1")).requireIn(load(files.resolve("public.t1"), server), who);
            return timing;
        }
    }

    private static TestDatabase load(Path folder, TestServer server) throws SQLException, IOException {
        TestDatabase copy = server.database();
        copy.execute(Dialect.POSTGRES.create("t1") + "; ALTER TABLE t1 ADD op text, ADD at text, ADD seq bigint");
        try (Connection connection = copy.connect();
                DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.csv")) {
            for (Path file : files) {
                try (InputStream in = Files.newInputStream(file)) {
                    connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY t1 FROM STDIN (FORMAT csv)", in);
                }
            }
        }
        return copy;
    }
}
