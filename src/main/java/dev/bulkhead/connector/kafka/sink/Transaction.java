package dev.bulkhead.connector.kafka.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.kafka.client.KafkaErrors;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.UnknownCommitException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * One of Kafka's transactions. It takes a producer only with its first message. One thread uses it; {@link #fail} and {@link
 * #isStalled} come from others.
 */
final class Transaction implements AutoCloseable {

    private static final List<Class<? extends Throwable>> ENDED_BY_THE_BROKERS = List.of(
            ProducerFencedException.class,
            InvalidProducerEpochException.class,
            InvalidTxnStateException.class,
            InvalidPidMappingException.class);

    private final Producers producers;
    private final Claims claims;
    private final String journal;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private final Callback answer = this::answered;
    private volatile Producers.@Nullable Lease lease;
    private volatile long lastOffset = -1;
    private boolean committing;
    private long beganNanos;
    private long answeredAtLastLook = -1;

    Transaction(Producers producers, Claims claims, String journal) {
        this.journal = journal;
        this.producers = producers;
        this.claims = claims;
    }

    /** An error may also be that of an earlier message. Nothing can commit after one. */
    void send(ProducerRecord<byte[], byte[]> record) throws Exception {
        try {
            requireSound();
            Producers.Lease held = lease;
            Producer<byte[], byte[]> producer = (held == null ? begin() : held).producer();
            sent.lazySet(sent.get() + 1);
            Future<RecordMetadata> unused = producer.send(record, answer);
        } catch (KafkaException | IllegalStateException error) {
            throw explained(error);
        }
    }

    private Producers.Lease begin() throws Exception {
        Producers.Lease taken = producers.take();
        lease = taken;
        beganNanos = System.nanoTime();
        requireSound();
        taken.producer().beginTransaction();
        return taken;
    }

    private void answered(RecordMetadata place, @Nullable Exception error) {
        if (error != null) {
            failure.compareAndSet(null, error);
        } else if (place.topic().equals(journal)) {
            lastOffset = place.offset();
        }
        answered.incrementAndGet();
    }

    /** Where the brokers have put its latest record for the journal. */
    long lastOffset() {
        return lastOffset;
    }

    /** Returns once the brokers have every message. */
    void flush() throws Exception {
        try {
            Producers.Lease held = lease;
            // The client's flush does not wait for the parts of a batch that it has had to split.
            while (held != null && isWaiting()) {
                held.producer().flush();
                if (isWaiting()) {
                    Thread.sleep(1);
                }
            }
            requireSound();
        } catch (KafkaException | IllegalStateException error) {
            throw explained(error);
        }
    }

    private boolean isWaiting() {
        return failure.get() == null && sent.get() > answered.get();
    }

    private void requireSound() throws Exception {
        Exception earlier = failure.get();
        if (earlier != null) {
            throw earlier;
        }
    }

    /** The next message begins another. */
    void commit() throws Exception {
        flush();
        producers.requireRunning();
        Producers.Lease held = lease;
        if (held == null) {
            return;
        }
        synchronized (this) {
            requireSound();
            committing = true;
        }
        try {
            held.producer().commitTransaction();
        } catch (KafkaException | IllegalStateException error) {
            failure.compareAndSet(null, error);
            Refusal doubt = new Refusal(
                    Scope.SHARED,
                    "it is not known whether a transaction has committed: "
                            + KafkaErrors.diagnose(error).message(),
                    "Check that the brokers are running and can be reached. The job's next try finds out",
                    error);
            producers.stop(doubt);
            if (isEndedByTheBrokers(error)) {
                claims.confirm();
            }
            throw new UnknownCommitException(doubt);
        }
        end(true);
    }

    /** The first error is the one to tell, since the client answers all later calls alike. */
    private Exception explained(RuntimeException latest) throws InterruptedException {
        failure.compareAndSet(null, latest);
        Exception first = requireNonNull(failure.get());
        producers.requireRunning();
        if (!isEndedByTheBrokers(first)) {
            return first;
        }
        claims.confirm();
        return hasUsed(1)
                ? new Refusal(
                        Scope.TABLE,
                        "its transaction was open for longer than Kafka allows",
                        "Raise sink.transaction_timeout, and the brokers' transaction.max.timeout.ms",
                        first)
                : new Refusal(Scope.TRANSIENT, "Kafka has aborted a transaction", "Look into the brokers' log", first);
    }

    private static boolean isEndedByTheBrokers(Exception error) {
        return ENDED_BY_THE_BROKERS.stream()
                .anyMatch(type -> ErrorChain.find(error, type).isPresent());
    }

    /** Whether it has been open for this share of the time that it may. */
    boolean hasUsed(double share) {
        Producers.Lease held = lease;
        return held != null
                && System.nanoTime() - beganNanos >= share * held.timeout().toNanos();
    }

    /** Whether a message was waiting when this was last asked, and the brokers have answered none since. */
    boolean isStalled() {
        long now = answered.get();
        boolean waits = sent.get() > now;
        boolean stalled = waits && now == answeredAtLastLook;
        answeredAtLastLook = waits ? now : -1;
        return stalled;
    }

    /** The same as {@link #fail}, but only while a message is waiting. So it never leaves a commit in doubt. */
    synchronized void giveUp(Refusal reason) {
        if (!committing && isWaiting()) {
            fail(reason);
        }
    }

    /** Makes the call in progress fail, and all later ones. */
    synchronized void fail(Refusal reason) {
        failure.compareAndSet(null, reason);
        Producers.Lease held = lease;
        if (held != null) {
            held.producer().close(Duration.ZERO);
        }
    }

    /** Aborts it, unless it has committed. */
    @Override
    public void close() {
        // The client's own abort waits for what is under way, and a silent broker would hold the worker.
        end(false);
    }

    private synchronized void end(boolean committed) {
        Producers.Lease held = lease;
        lease = null;
        committing = false;
        if (held != null && committed && failure.get() == null) {
            producers.giveBack(held);
        } else if (held != null) {
            producers.discard(held);
        }
    }
}
