package dev.bulkhead.connector.kafka.source;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Records how far the topics have been read, behind what is durable: in the sink's journal, and then for the consumer group. */
final class Bookkeeper implements AutoCloseable {
    private static final long PAUSE_MILLIS = 250;
    private static final long FAREWELL_MILLIS = 6000;
    private static final int MOST_ENTRIES = 16;

    /** What may be recorded once the changes up to this number are durable. */
    private record Entry(long number, Map<String, Edit> notes, Map<TopicPartition, Long> offsets) {
        Entry(long number) {
            this(number, new HashMap<>(), new HashMap<>());
        }

        Entry after(Entry earlier) {
            earlier.notes.forEach(notes::putIfAbsent);
            earlier.offsets.forEach(offsets::putIfAbsent);
            return this;
        }
    }

    private final Ledger ledger;
    private final Cluster cluster;
    private final Journal journal;
    private final String group;
    private final Warnings warnings;
    private final Deque<Entry> waiting = new ArrayDeque<>();
    private final Map<TopicPartition, Long> untold = new HashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread = Daemon.thread("bulkhead-offsets", this::keep);
    private long groupDueNanos = System.nanoTime();
    private volatile long confirmed;
    private volatile Optional<Throwable> failure = Optional.empty();

    Bookkeeper(Ledger ledger, Cluster cluster, Journal journal, String group, Warnings warnings) {
        this.ledger = ledger;
        this.cluster = cluster;
        this.journal = journal;
        this.group = group;
        this.warnings = warnings;
    }

    void start() {
        thread.start();
    }

    void confirm(Serial durable) {
        confirmed = durable.number();
    }

    /** Fails if it has. */
    void check() {
        Throwable cause = failure.orElse(null);
        if (cause instanceof Refusal refusal) {
            throw refusal;
        } else if (cause instanceof Error fatal) {
            throw fatal;
        }
    }

    private void keep() {
        try {
            long pause = PAUSE_MILLIS;
            for (boolean last = false; !last; ) {
                last = closed.await(pause, TimeUnit.MILLISECONDS);
                long began = System.nanoTime();
                take();
                // It keeps the reader waiting, which may cost that a twentieth of its time.
                pause = Math.max(PAUSE_MILLIS, 20 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
                record();
                if (!untold.isEmpty() && (last || System.nanoTime() - groupDueNanos >= 0)) {
                    tellGroup();
                }
            }
        } catch (Exception error) {
            failure = Optional.of(unwritten(error));
        } catch (Error fatal) {
            failure = Optional.of(fatal);
        }
    }

    /** It is the sink's journal that has failed, so the next try finds out whether that lasts. */
    static Refusal unwritten(Exception error) {
        return new Refusal(
                Scope.SHARED,
                "its offsets could not be kept at the sink: " + error.getMessage(),
                "Check that the sink is up",
                error);
    }

    private void take() {
        Entry entry;
        synchronized (ledger) {
            entry = new Entry(ledger.lastDealt());
            for (Topic topic : ledger.topics()) {
                if (topic.changed && !topic.id.isEmpty()) {
                    topic.changed = false;
                    entry.notes().put(topic.name, TopicNote.of(topic));
                    if (topic.isReadable()) {
                        topic.partitions.forEach(partition -> entry.offsets().put(partition.id, arrived(partition)));
                    }
                }
            }
        }
        if (!entry.notes().isEmpty()) {
            waiting.add(waiting.size() < MOST_ENTRIES ? entry : entry.after(waiting.removeLast()));
        }
    }

    /** The targets have all before this offset. What is only parked does not count. */
    private static long arrived(Partition partition) {
        long offset =
                partition.stray == Track.NONE || !partition.topic.tables.isEmpty() ? partition.head : partition.stray;
        for (Track track : partition.tracks.values()) {
            if (track.table.standing != Recipient.Standing.LEFT_OUT) {
                offset = Math.min(offset, track.owed());
            }
        }
        return offset;
    }

    private void record() throws Exception {
        Entry due = new Entry(0);
        while (!waiting.isEmpty() && waiting.getFirst().number() <= confirmed) {
            due = waiting.removeFirst().after(due);
        }
        if (!due.notes().isEmpty()) {
            journal.write(Step.CHECKPOINT, Edit.all(List.copyOf(due.notes().values())));
            untold.putAll(due.offsets());
        }
    }

    /** The job does not depend on the group's offsets, so it goes on without them. */
    private void tellGroup() throws InterruptedException {
        try {
            cluster.commit(group, untold);
            untold.clear();
        } catch (UnknownTopicOrPartitionException deleted) {
            untold.clear();
        } catch (RetriableException passing) {
            groupDueNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        } catch (KafkaException refused) {
            groupDueNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            warnings.warn(
                    "The consumer group " + group + " is not told how far the job has come ("
                            + refused.getClass().getSimpleName()
                            + "). The job does not need that. Allow its user to read the group, and let no other consumer use it.");
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join(FAREWELL_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
