package dev.bulkhead.camel;

import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Outlet;
import dev.bulkhead.plugin.RowChange;
import dev.bulkhead.routing.context.Mishaps;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;

/** Sends one unit's rows as exchanges, each after the one before has completed. */
final class Dispatch implements Outlet.Unit {

    private static final long GLANCE_MILLIS = 100;

    /** How long an exchange may still take once the job is ending. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Post post;
    private final Post.Link link;
    private final Provenance provenance;
    private final ExchangeFaults faults;
    private final ExecutorService senders;
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile long exchangeBegan;
    private volatile boolean cancelled;
    private Runnable progress = () -> {};

    Dispatch(Post post, Provenance provenance, ExchangeFaults faults, ExecutorService senders) {
        this.post = post;
        this.link = post.link();
        this.provenance = provenance;
        this.faults = faults;
        this.senders = senders;
        post.count(1);
    }

    @Override
    public void send(List<RowChange> rows) throws Exception {
        List<Change> changes =
                rows.stream().map(row -> new Change(provenance, row)).toList();
        int size = link.receiver().batchSize().orElse(1);
        taken.set(0);
        exchangeBegan = System.nanoTime();
        Future<?> sending = senders.submit(() -> {
            post.enter(this);
            try {
                for (int from = 0; from < changes.size(); from += size) {
                    deliver(changes.subList(from, Math.min(changes.size(), from + size)));
                }
            } finally {
                post.leave(this);
            }
            return changes;
        });
        try {
            Optional<Exception> failure = outcomeOf(sending);
            if (failure.isPresent()) {
                // Counted before the interrupt, which a route may swallow and then end as if it had done its work.
                throw new Outlet.PartlyTaken(Math.min(taken.get(), rows.size() - 1), failure.get());
            }
        } finally {
            if (!sending.isDone()) {
                cancelled = true;
                sending.cancel(true);
            }
        }
    }

    @Override
    public void onProgress(Runnable sign) {
        progress = sign;
    }

    boolean holdsUp(Dispatch later) {
        return cancelled
                && provenance
                        .table()
                        .destination()
                        .source()
                        .equals(later.provenance.table().destination().source());
    }

    /** A batch that has a refused row is halved, until that row stands alone. */
    private void deliver(List<Change> changes) throws Exception {
        if (cancelled) {
            throw new Refusal(Scope.TRANSIENT, "sending was cancelled", "Run the job again");
        }
        try {
            exchange(changes);
            taken.addAndGet(changes.size());
        } catch (ExchangeFaults.Failed failed) {
            if (changes.size() == 1 || faults.diagnose(failed).scope() != Scope.ROW) {
                throw failed;
            }
            deliver(changes.subList(0, changes.size() / 2));
            deliver(changes.subList(changes.size() / 2, changes.size()));
        }
    }

    /** An exchange that is handed on, as to a {@code seda} queue, completes only when that route is through with it. */
    private void exchange(List<Change> changes) throws ExchangeFaults.Failed, InterruptedException {
        exchangeBegan = System.nanoTime();
        CompletableFuture<Optional<Exception>> completed = new CompletableFuture<>();
        Optional<? extends Throwable> failure;
        try {
            Exchange exchange = link.receiver().exchangeFor(link.job().name(), changes);
            exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                @Override
                public void onDone(Exchange last) {
                    completed.complete(Mishaps.failureOf(last));
                }
            });
            link.receiver().entrance().process(exchange);
            failure = Mishaps.failureOf(exchange).isPresent() ? Mishaps.failureOf(exchange) : completed.get();
        } catch (InterruptedException abandoned) {
            throw abandoned;
        } catch (Exception | LinkageError | AssertionError | StackOverflowError thrown) {
            failure = Optional.of(thrown);
        }
        if (failure.isPresent()) {
            throw new ExchangeFaults.Failed(failure.get());
        }
    }

    /** An exchange is not interrupted merely because its worker is wanted elsewhere: the engine then hires another. */
    private Optional<Exception> outcomeOf(Future<?> sending) throws InterruptedException {
        Duration limit = link.job().checkpointTimeout();
        long wanted = System.nanoTime();
        int seen = 0;
        try {
            while (System.nanoTime() - exchangeBegan < limit.toNanos()
                    && System.nanoTime() - wanted < GRACE.toNanos()) {
                try {
                    sending.get(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
                    progress.run();
                    return Optional.empty();
                } catch (TimeoutException busy) {
                    wanted = link.halted().getAsBoolean() ? wanted : System.nanoTime();
                    if (taken.get() > seen) {
                        seen = taken.get();
                        progress.run();
                    }
                }
            }
            return Optional.of(
                    link.halted().getAsBoolean()
                            ? new Refusal(
                                    Scope.TRANSIENT, "the job ended before an exchange completed", "Run the job again")
                            : Refusal.ofTable(
                                    "an exchange did not complete within " + Judge.spell(limit),
                                    "Look for what holds up the route or its endpoint, or raise checkpoint.timeout"));
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error fatal) {
                throw fatal;
            }
            return Optional.of(failed.getCause() instanceof Exception cause ? cause : failed);
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            post.count(-1);
        }
    }
}
