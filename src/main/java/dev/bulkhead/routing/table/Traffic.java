package dev.bulkhead.routing.table;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.camel.Exchange;

/** What has passed through one table's route, however often that was made anew. */
public final class Traffic {
    private final AtomicLong entered = new AtomicLong();
    private final AtomicLong completed = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();

    /** Returns what takes the exchange when it is through. */
    Consumer<Exchange> enter() {
        long began = System.nanoTime();
        entered.incrementAndGet();
        return exchange -> {
            nanos.addAndGet(System.nanoTime() - began);
            (exchange.getProperty(Exchange.FAILURE_ROUTE_ID) == null ? completed : failed).incrementAndGet();
        };
    }

    public long completed() {
        return completed.get();
    }

    public long failed() {
        return failed.get();
    }

    public long total() {
        return completed() + failed();
    }

    public long inflight() {
        long through = total();
        return entered.get() - through;
    }

    public long meanMillis() {
        return TimeUnit.NANOSECONDS.toMillis(nanos.get() / Math.max(1, total()));
    }
}
