package dev.bulkhead.connector.kafka.sink;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;

/**
 * Ends the waits that the client would sit out. It takes a deleted topic for one that may yet appear, and sends a batch again and
 * again to a topic whose limit has been lowered. Nor may a convoy wait for one table's partition. It also
 * keeps what is known of the topics and the journal up to date.
 */
final class Lookout implements AutoCloseable {

    private static final long PERIOD_MILLIS = 500;
    private static final long REVIEW_SECONDS = 5;

    private final Topics topics;
    private final KafkaJournal journal;
    private final Set<Dispatch> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newScheduledThreadPool(2, Daemon.factory("bulkhead-kafka-lookout"));

    Lookout(Topics topics, KafkaJournal journal) {
        this.journal = journal;
        this.topics = topics;
        Future<?> unused =
                timer.scheduleWithFixedDelay(this::look, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        Future<?> unusedToo =
                timer.scheduleWithFixedDelay(this::review, REVIEW_SECONDS, REVIEW_SECONDS, TimeUnit.SECONDS);
    }

    void watch(Dispatch dispatch) {
        open.add(dispatch);
    }

    void release(Dispatch dispatch) {
        open.remove(dispatch);
    }

    private void look() {
        try {
            for (Dispatch dispatch : open) {
                if (dispatch.isStalled()) {
                    topics.survey(dispatch.topics());
                    dispatch.stalled();
                }
            }
        } catch (KafkaException silent) {
            // The transactions meet that too, and time out by themselves.
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void review() {
        try {
            topics.review();
            journal.keepUp();
        } catch (KafkaException | Refusal silent) {
            // The next review makes up for it.
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
