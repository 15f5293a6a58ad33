package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Contents;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.bench.rig.Tool;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.sql.SQLException;
import java.util.function.Supplier;

/** A source that stays as it is, and against which each copy is checked. */
record Original(Tables tables, TestDatabase database, Contents contents) {

    /** Makes one copy into the empty database. */
    interface Turn {
        Timing take(TestDatabase sink) throws Exception;
    }

    static Original on(TestServer server, Tables tables) throws SQLException {
        TestDatabase database = tables.createOn(server);
        return new Original(tables, database, Contents.of(database, tables.names()));
    }

    Address address() {
        return Address.of(database);
    }

    Timing copy(Tool tool) throws Exception {
        return copy(PostgresServer::startDurable, tool);
    }

    Timing copy(Supplier<TestServer> sinks, Tool tool) throws Exception {
        return copy(sinks, sink -> time(tool, address(), Address.of(sink)));
    }

    /** Each turn gets a new server, so that none inherits another's log files, checkpoints or vacuums. */
    Timing copy(Supplier<TestServer> sinks, Turn turn) throws Exception {
        try (TestServer server = sinks.get()) {
            TestDatabase sink = server.database();
            Timing timing = turn.take(sink);
            contents.requireIn(sink, timing.who());
            return timing;
        }
    }

    Timing time(Tool tool, Address source, Address sink) throws Exception {
        return Client.run(tool.toString(), contents.rows(), tool.command(tables, source, sink), 0);
    }
}
