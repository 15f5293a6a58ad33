package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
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
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.util.List;
import java.util.Optional;

/** A job and a subscription are both stopped while the source changes. Then each in turn works off the same log. */
public final class CatchingUp implements Workload {

    private static final int TRANSACTIONS_PER_TABLE = 1000;
    private static final int CHANGES_PER_TRANSACTION = 8 + 5 + 2;

    /** The tables take turns. Inserts go beyond the first rows, updates to their lower half, deletes to the upper. */
    private static final String BURST = """
            DO $$ BEGIN
              SET synchronous_commit = off;
              FOR step IN 0..%1$d - 1 LOOP
                FOR number IN 1..%2$d LOOP
                  EXECUTE replace('INSERT INTO @ SELECT id, 1, 9.99, ''added'', md5(id::text), true, now(), 0.25
                                   FROM generate_series(%3$d + 8 * $1 + 1, %3$d + 8 * $1 + 8) id', '@', 't' || number) USING step;
                  EXECUTE 'UPDATE t' || number || ' SET quantity = -id WHERE id > $1 AND id <= $1 + 5' USING 5 * step;
                  EXECUTE 'DELETE FROM t' || number || ' WHERE id IN ($1, $1 - 1)' USING %3$d - 2 * step;
                  COMMIT;
                END LOOP;
              END LOOP;
            END $$""";

    @Override
    public Report run(Effort effort) throws Exception {
        Tables tables = new Tables(effort.scaled(100, 1), 10_000);
        List<Timing> best = effort.fastest(() -> round(tables));
        String title = String.format(
                "catching up on %,d changes in %,d transactions over %s",
                changes(tables), tables.count() * TRANSACTIONS_PER_TABLE, tables);
        return new Report(title, best, Figure.Ratio.of(best.get(1), best.get(0)).atLeast(1.0));
    }

    private static List<Timing> round(Tables tables) throws Exception {
        try (TestServer sourceServer = PostgresServer.startDurable();
                TestServer ourServer = PostgresServer.startDurable();
                // By default a subscription's worker may wait five seconds for its start.
                TestServer peerServer = PostgresServer.startDurable("wal_retrieve_retry_interval=50ms")) {
            TestDatabase source = tables.createOn(sourceServer);
            TestDatabase subscriber = subscribe(source, tables.createOn(peerServer), tables);
            TestDatabase sink = ourServer.database();
            Job job = Job.streaming(source, sink);
            try (Follower first = new Follower(job)) {
                first.awaitTables(TableState.STREAMING, tables.count());
                first.client().terminate();
            }
            Tables.settle(sink);

            source.execute(BURST.formatted(TRANSACTIONS_PER_TABLE, tables.count(), tables.rows()));
            FinishLine finish = FinishLine.draw(source, tables.names());
            Tables.settle(source);
            Contents contents = Contents.of(source, tables.names());

            Timing ours = resume(job, sink, finish, changes(tables));
            contents.requireIn(sink, ours.who());
            ourServer.crash();
            Timing peer = enable(subscriber, finish, changes(tables));
            contents.requireIn(subscriber, peer.who());
            return List.of(ours, peer);
        }
    }

    private static TestDatabase subscribe(TestDatabase source, TestDatabase subscriber, Tables tables) {
        source.execute("CREATE PUBLICATION peer FOR TABLE " + String.join(", ", tables.names()));
        subscriber.execute("CREATE SUBSCRIPTION peer CONNECTION '"
                + Address.of(source).uri() + "' PUBLICATION peer WITH (binary, enabled = off, copy_data = off)");
        return subscriber;
    }

    private static Timing resume(Job job, TestDatabase sink, FinishLine finish, long changes) throws Exception {
        try (Client client = new Client(job.command())) {
            finish.awaitAt(sink, client::requireAlive);
            double seconds = client.seconds();
            return new Timing("Bulkhead", changes, seconds, Optional.of(client.terminate()));
        }
    }

    private static Timing enable(TestDatabase subscriber, FinishLine finish, long changes) throws Exception {
        Client.flushDisks();
        long started = System.nanoTime();
        subscriber.execute("ALTER SUBSCRIPTION peer ENABLE");
        finish.awaitAt(subscriber, () -> {});
        return new Timing("a subscription", changes, (System.nanoTime() - started) / 1e9, Optional.empty());
    }

    private static long changes(Tables tables) {
        return (long) tables.count() * TRANSACTIONS_PER_TABLE * CHANGES_PER_TRANSACTION;
    }
}
