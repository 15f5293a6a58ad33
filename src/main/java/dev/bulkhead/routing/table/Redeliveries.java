package dev.bulkhead.routing.table;

import dev.bulkhead.model.Daemon;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The error handlers' timer. It only keeps time: a delivery that is due goes to a worker like any other work. */
final class Redeliveries extends ScheduledThreadPoolExecutor {

    private final Executor workers;

    Redeliveries(Executor workers) {
        super(1, Daemon.factory("bulkhead-redeliveries"));
        this.workers = workers;
        setKeepAliveTime(1, TimeUnit.SECONDS);
        allowCoreThreadTimeOut(true);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable delivery, long delay, TimeUnit unit) {
        return super.schedule(() -> workers.execute(delivery), delay, unit);
    }
}
