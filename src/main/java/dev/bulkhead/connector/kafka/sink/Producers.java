package dev.bulkhead.connector.kafka.sink;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.connector.kafka.client.KafkaErrors;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;

/** The transactional producers of one claim. There are as many as have been needed at once. Any thread may call it. */
final class Producers implements AutoCloseable {

    /** Brokers forget an id that is not used, after a week unless told otherwise. */
    private static final Duration LONGEST_REST = Duration.ofHours(1);

    /** A producer that one transaction at a time may use, for up to {@code timeout}. */
    record Lease(int number, String id, Duration timeout, Producer<byte[], byte[]> producer) {}

    private record Resting(Lease lease, long sinceNanos) {}

    private final Cluster cluster;
    private final Claims claims;
    private final Deque<Resting> resting = new ArrayDeque<>();
    private final Set<Lease> open = new HashSet<>();
    private final Set<Future<Void>> aborts = ConcurrentHashMap.newKeySet();
    private final BitSet numbers = new BitSet();
    private volatile Optional<Refusal> stopped = Optional.empty();

    Producers(Cluster cluster, Claims claims) {
        this.cluster = cluster;
        this.claims = claims;
    }

    static Refusal closed() {
        return new Refusal(Scope.SHARED, "the sink has been closed", "Run the job again");
    }

    /** From now on nothing commits, until the next try has claimed the journal and read it again. */
    synchronized void stop(Refusal reason) {
        stopped = stopped.or(() -> Optional.of(reason));
    }

    void requireRunning() {
        Optional<Refusal> reason = stopped;
        if (reason.isPresent()) {
            throw reason.get();
        }
    }

    /** The one that has rested longest, whose last transaction the brokers have most likely finished. */
    Lease take() throws InterruptedException {
        int number;
        synchronized (this) {
            requireRunning();
            for (Resting next = resting.poll(); next != null; next = resting.poll()) {
                if (System.nanoTime() - next.sinceNanos() < LONGEST_REST.toNanos()) {
                    return next.lease();
                }
                shut(next.lease());
                free(next.lease().number());
            }
            number = numbers.nextClearBit(0);
            numbers.set(number);
        }
        // After a failure the number stays taken, since a late request may still initialise its id.
        return start(number, claims.register(number), cluster.tuning().transactionTimeouts());
    }

    private Lease start(int number, String id, List<Duration> timeouts) throws InterruptedException {
        Duration timeout = timeouts.get(0);
        Lease lease = new Lease(
                number, id, timeout, cluster.brokers().producer(cluster.tuning().ofProducer(id, timeout)));
        try {
            synchronized (this) {
                open.add(lease);
                requireRunning();
            }
            lease.producer().initTransactions();
            claims.confirm();
            return lease;
        } catch (RuntimeException | InterruptedException error) {
            shut(lease);
            boolean unexplained = error.getClass() == KafkaException.class
                    && KafkaErrors.diagnose(error).scope() == Scope.TABLE;
            if (!unexplained || !isTooLong(id, timeout)) {
                throw error;
            } else if (timeouts.size() > 1) {
                return start(number, id, timeouts.subList(1, timeouts.size()));
            }
            throw new Refusal(
                    Scope.FATAL,
                    "the brokers allow no transaction of " + timeout.toSeconds() + "s",
                    "Set sink.transaction_timeout to at most their transaction.max.timeout.ms",
                    error);
        }
    }

    /** A producer tells this refusal only in words. The admin client makes the same request, and keeps the error's code. */
    private boolean isTooLong(String id, Duration timeout) throws InterruptedException {
        FenceProducersOptions options = new FenceProducersOptions().timeoutMs((int) timeout.toMillis());
        try {
            cluster.admin()
                    .fenceProducers(List.of(id), options)
                    .all()
                    .get(cluster.brokers().timeout().toMillis(), TimeUnit.MILLISECONDS);
            return false;
        } catch (ExecutionException | TimeoutException answer) {
            return ErrorChain.find(answer, InvalidTxnTimeoutException.class).isPresent();
        }
    }

    /** Its transaction has ended. */
    synchronized void giveBack(Lease lease) {
        resting.add(new Resting(lease, System.nanoTime()));
    }

    /** Closes it, and has the brokers abort its transaction, which would hold up every reader until it timed out. */
    void discard(Lease lease) {
        shut(lease);
        aborts.removeIf(Future::isDone);
        aborts.add(cluster.fences()
                .raise(lease.id())
                .thenRun(() -> free(lease.number()))
                .exceptionallyCompose(error -> unconfirmed(lease, error)));
    }

    /** A transaction that only waits for a partition without a leader is in nobody's way. Its number stays taken. */
    private CompletableFuture<Void> unconfirmed(Lease lease, Throwable error) {
        return cluster.fences()
                .isDecided(lease.id())
                .exceptionally(silent -> false)
                .thenAccept(decided -> {
                    if (!decided) {
                        stop(new Refusal(
                                Scope.SHARED,
                                "the brokers have not confirmed the end of a transaction",
                                "Check that they are running and can be reached",
                                error));
                    }
                });
    }

    /** Returns once the transactions that were discarded so far have ended. */
    void awaitAborts() throws InterruptedException {
        for (Future<Void> abort : List.copyOf(aborts)) {
            Answers.of(abort);
        }
        requireRunning();
    }

    private synchronized void free(int number) {
        numbers.clear(number);
    }

    private void shut(Lease lease) {
        synchronized (this) {
            open.remove(lease);
        }
        lease.producer().close(Duration.ZERO);
    }

    @Override
    public void close() {
        List<Lease> idle;
        List<Lease> inUse;
        synchronized (this) {
            stop(closed());
            idle = resting.stream().map(Resting::lease).toList();
            inUse = open.stream().filter(lease -> !idle.contains(lease)).toList();
        }
        inUse.forEach(this::discard);
        idle.forEach(this::shut);
    }
}
