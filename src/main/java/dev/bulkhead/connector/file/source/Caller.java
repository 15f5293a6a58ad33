package dev.bulkhead.connector.file.source;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Hands a {@link Watch}'s calls to the engine. Beside that it has the folder tidied, so that a long move delays no table. */
final class Caller implements LogReader {

    private static final long GLANCE_MILLIS = 100;
    private static final long TIDYING_MILLIS = 500;
    private static final long FAREWELL_MILLIS = 5000;

    private final Watch watch;
    private final Intake intake;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread tidier = Daemon.thread("bulkhead-files", this::tidy);
    private volatile Optional<Exception> failure = Optional.empty();

    Caller(Watch watch, Intake intake) {
        this.watch = watch;
        this.intake = intake;
    }

    @Override
    public void run(LogHandler handler) throws Exception {
        tidier.start();
        do {
            if (failure.isPresent()) {
                throw failure.get();
            }
            watch.review();
            List<Watch.Call> calls = new ArrayList<>();
            Tick reached = watch.take(calls);
            for (Watch.Call call : calls) {
                if (handler.follows(call.table())) {
                    call.tick().call(call.table(), handler);
                } else {
                    watch.missed(call.table());
                }
            }
            handler.passed(reached, true);
        } while (!closed.await(GLANCE_MILLIS, TimeUnit.MILLISECONDS));
    }

    private void tidy() {
        try {
            for (boolean last = false; !last; ) {
                last = closed.await(TIDYING_MILLIS, TimeUnit.MILLISECONDS);
                intake.tidy();
            }
        } catch (Exception error) {
            // It is the sink's journal that has failed, so the next try finds out whether that lasts.
            failure = Optional.of(new Refusal(
                    Scope.SHARED,
                    "the receipts of its files could not be kept at the sink: " + error.getMessage(),
                    "Check that the sink is up",
                    error));
        }
    }

    @Override
    public void confirm(Position position) {
        // Files go by their receipts, since a position also passes what is only parked.
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            tidier.join(FAREWELL_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
