package dev.bulkhead.connector.edge;

import dev.bulkhead.connector.edge.ingress.Ingress;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Tick;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Has the socket for as long as the log is read, and calls each table for which batches wait. */
final class Caller implements LogReader {

    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Inlets inlets;
    private final Ingress ingress;
    private final Acknowledger acknowledger;
    private final AtomicBoolean closed = new AtomicBoolean();

    Caller(Inlets inlets, Ingress ingress, Acknowledger acknowledger) {
        this.inlets = inlets;
        this.ingress = ingress;
        this.acknowledger = acknowledger;
    }

    @Override
    public void run(LogHandler handler) throws Exception {
        acknowledger.start();
        while (!closed.get()) {
            acknowledger.check();
            for (Inlet inlet : inlets.all()) {
                Optional<Tick> call = inlets.tend(
                        inlet,
                        handler.follows(inlet.table) ? handler.appetite(inlet.table) : LogHandler.Appetite.STALLED);
                if (call.isPresent()) {
                    call.get().call(inlet.table, handler);
                }
            }
            handler.passed(inlets.now(), true);
            inlets.awaitStir(GLANCE);
        }
    }

    @Override
    public void confirm(Position position) {
        // Batches go by their receipts, since a position also passes calls that are only parked.
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            inlets.stir();
            acknowledger.close();
            try {
                ingress.close();
            } catch (IOException broken) {
                // If the port is still taken, the next try says so.
            }
        }
    }
}
