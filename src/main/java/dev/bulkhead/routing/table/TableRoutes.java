package dev.bulkhead.routing.table;

import dev.bulkhead.engine.work.Routes;
import dev.bulkhead.engine.work.Task;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.context.ManyRoutesContext;
import dev.bulkhead.routing.context.RouteFiles;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.AsyncProducer;
import org.apache.camel.Exchange;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Makes a table's route from the template when its first unit comes, and removes it when the table has ended. */
public final class TableRoutes implements Routes {

    private final Supplier<ManyRoutesContext> context;
    private final Consumer<Throwable> onError;
    private final Map<TablePath, AsyncProducer> producers = new ConcurrentHashMap<>();
    private final Map<TablePath, Traffic> traffic = new ConcurrentHashMap<>();
    private final Breakers breakers = new Breakers();
    private volatile @Nullable AsyncProducer convoys;
    private int made;

    public TableRoutes(Supplier<ManyRoutesContext> context, Consumer<Throwable> onError) {
        this.context = context;
        this.onError = onError;
    }

    public static String routeId(TablePath table) {
        String path = table.toString();
        // Camel would take two braces for the start of a property's name.
        return "table-"
                + (path.contains("{") || path.contains("%7B")
                        ? path.replace("%", "%25").replace("{", "%7B")
                        : path);
    }

    @Override
    public void send(Work work, Runnable whenThrough) {
        send(() -> producerFor(work.path()), work, traffic(work.path()).enter(), whenThrough);
    }

    public Traffic traffic(TablePath table) {
        return traffic.computeIfAbsent(table, first -> new Traffic());
    }

    @Override
    public void convey(Task convoy, Runnable whenThrough) {
        send(this::convoyProducer, convoy, exchange -> {}, whenThrough);
    }

    private void send(Callable<AsyncProducer> entrance, Task task, Consumer<Exchange> counter, Runnable whenThrough) {
        AsyncProducer producer;
        try {
            producer = entrance.call();
        } catch (Exception unforeseen) {
            onError.accept(unforeseen);
            whenThrough.run();
            return;
        }
        Exchange exchange = producer.getEndpoint().createExchange();
        TableSteps.load(exchange, task);
        producer.process(exchange, synchronous -> {
            counter.accept(exchange);
            if (!hasOutlasted(producer, exchange)) {
                finish(task, exchange);
            }
            whenThrough.run();
        });
    }

    /** Camel rejects a redelivery whose route was retired while it waited. Its try is over, and the next is not to blame. */
    private static boolean hasOutlasted(AsyncProducer entrance, Exchange exchange) {
        return exchange.getException() instanceof RejectedExecutionException && ServiceHelper.isStopped(entrance);
    }

    private void finish(Task task, Exchange exchange) {
        if (task instanceof Escort escort) {
            escort.finish(exchange);
        } else if (exchange.getException() != null) {
            onError.accept(exchange.getException());
        }
    }

    @Override
    public void probe(TablePath table) {
        breakers.halfOpen(routeId(table));
    }

    private AsyncProducer convoyProducer() throws Exception {
        AsyncProducer producer = convoys;
        return producer != null ? producer : makeConvoyProducer();
    }

    private synchronized AsyncProducer makeConvoyProducer() throws Exception {
        AsyncProducer producer = convoys;
        if (producer == null) {
            producer = context.get().getEndpoint("direct:convoy").createAsyncProducer();
            producer.start();
            convoys = producer;
        }
        return producer;
    }

    private AsyncProducer producerFor(TablePath table) throws Exception {
        AsyncProducer producer = producers.get(table);
        return producer != null ? producer : make(table);
    }

    private synchronized AsyncProducer make(TablePath table) throws Exception {
        AsyncProducer meanwhile = producers.get(table);
        if (meanwhile != null) {
            return meanwhile;
        }
        if (made == 0) {
            breakers.install(context.get());
        }
        AsyncProducer producer = context.get()
                .instantiate(RouteFiles.TEMPLATE, routeId(table), Map.of("number", Integer.toString(++made)))
                .getEndpoint()
                .createAsyncProducer();
        producer.start();
        producers.put(table, producer);
        return producer;
    }

    @Override
    public synchronized void retire(TablePath table) {
        AsyncProducer producer = producers.remove(table);
        if (producer != null) {
            try {
                producer.stop();
                breakers.forget(routeId(table));
                context.get().discard(routeId(table));
            } catch (Exception unforeseen) {
                onError.accept(unforeseen);
            }
        }
    }
}
