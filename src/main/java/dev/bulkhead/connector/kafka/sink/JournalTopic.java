package dev.bulkhead.connector.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic that holds a job's journal. One partition has the {@link Notes}. The other has the {@link Claims}, which
 * are written outside transactions, so that no open one can hide them. Any thread may call it.
 */
final class JournalTopic implements AutoCloseable {

    static final int NOTES = 0;
    static final int CLAIMS = 1;

    private static final String PREFIX = "_bulkhead-journal-";
    private static final int FORMAT = 1;
    private static final Pattern VERSION = Pattern.compile("([1-9][0-9]{0,8}) ");
    private static final int REPLICAS = 3;
    private static final Duration POLL = Duration.ofMillis(100);

    /** Only full segments are compacted, and a start reads all that is not. Some hosted clusters take no smaller ones. */
    private static final Map<String, String> SETTINGS =
            Map.of("cleanup.policy", "compact", "segment.bytes", Integer.toString(50 << 20));

    /** A record. One without a value removes its key. */
    record Entry(long offset, String key, Optional<String> value) {}

    interface Reader {
        void take(Entry entry);
    }

    private final String name;
    private final Cluster cluster;
    private final Object reading = new Object();
    private @Nullable Consumer<byte[], byte[]> consumer;
    private @Nullable Producer<byte[], byte[]> producer;
    private volatile boolean closed;

    JournalTopic(Cluster cluster, String job) {
        this.name = PREFIX + TopicNames.legal(job);
        this.cluster = cluster;
    }

    String name() {
        return name;
    }

    Optional<Topic> look() throws InterruptedException {
        Optional<Topic> found = cluster.topics().look(name);
        found.ifPresent(this::requireFit);
        return found;
    }

    void create(Optional<Short> replicas) throws InterruptedException {
        requireFit(cluster.topics().create(plan(replicas)));
    }

    /** Fails where creating it would. */
    void rehearse(Optional<Short> replicas) throws InterruptedException {
        cluster.topics().rehearse(plan(replicas));
    }

    private NewTopic plan(Optional<Short> replicas) throws InterruptedException {
        int brokers = Answers.of(cluster.admin().describeCluster().nodes()).size();
        return new NewTopic(name, 2, replicas.orElse((short) Math.min(REPLICAS, brokers))).configs(SETTINGS);
    }

    private void requireFit(Topic topic) {
        if (topic.partitions() <= CLAIMS
                || topic.settings()
                        .filter(set ->
                                !set.cleanup().equals("compact") || set.messageBytes() < Tuning.LEAST_MESSAGE_BYTES)
                        .isPresent()) {
            throw new Refusal(
                    Scope.FATAL,
                    "the topic " + name + " would not keep the job's progress",
                    "Give it two partitions, cleanup.policy=compact and a max.message.bytes of at least "
                            + Tuning.LEAST_MESSAGE_BYTES);
        }
    }

    /** Returns false if this user may not, or the brokers delete no topics. */
    boolean delete() throws InterruptedException {
        try {
            Answers.of(cluster.admin().deleteTopics(List.of(name)).all());
            return true;
        } catch (AuthorizationException | TopicDeletionDisabledException refused) {
            return false;
        }
    }

    ProducerRecord<byte[], byte[]> record(int partition, String key, Optional<String> value) {
        return new ProducerRecord<>(
                name,
                partition,
                key.getBytes(UTF_8),
                value.map(text -> (FORMAT + " " + text).getBytes(UTF_8)).orElse(null));
    }

    /** Writes outside any transaction. */
    Future<RecordMetadata> put(int partition, String key, Optional<String> value) {
        return producer().send(record(partition, key, value));
    }

    /** The same, and waits for the record's offset. */
    long putNow(int partition, String key, Optional<String> value) throws InterruptedException {
        return await(List.of(put(partition, key, value))).get(0);
    }

    /** The offsets of records that were put. They are sent at once, whatever the job's {@code linger.ms}. */
    List<Long> await(List<Future<RecordMetadata>> records) throws InterruptedException {
        producer().flush();
        List<Long> offsets = new ArrayList<>();
        for (Future<RecordMetadata> record : records) {
            offsets.add(Answers.of(record).offset());
        }
        return offsets;
    }

    private synchronized Producer<byte[], byte[]> producer() {
        requireOpen();
        if (producer == null) {
            producer = cluster.brokers().producer(cluster.tuning().ofPlainProducer());
        }
        return producer;
    }

    /** The offset behind all that has been written, also in transactions that are still open. */
    long end(int partition) throws InterruptedException {
        TopicPartition place = new TopicPartition(name, partition);
        return requireNonNull(
                cluster.topics().offsets(List.of(place), OffsetSpec.latest()).get(place));
    }

    /** The offset before which every transaction has ended. */
    long settledEnd(int partition) {
        TopicPartition place = new TopicPartition(name, partition);
        synchronized (reading) {
            return requireNonNull(consumer().endOffsets(List.of(place)).get(place));
        }
    }

    /** Reads what is committed from one offset to just before another, and waits for the transactions that are open there. */
    void read(int partition, long from, long to, Reader reader) {
        if (from >= to) {
            return;
        }
        TopicPartition place = new TopicPartition(name, partition);
        synchronized (reading) {
            Consumer<byte[], byte[]> open = consumer();
            open.assign(List.of(place));
            open.seek(place, from);
            long moved = System.nanoTime();
            for (long at = from; at < to; ) {
                requireOpen();
                for (ConsumerRecord<byte[], byte[]> record : open.poll(POLL)) {
                    if (record.offset() < to) {
                        reader.take(entry(record));
                    }
                }
                if (open.position(place) > at) {
                    at = open.position(place);
                    moved = System.nanoTime();
                } else if (System.nanoTime() - moved
                        > cluster.brokers().timeout().toNanos()) {
                    throw new TimeoutException("reading " + name + " has stopped at offset " + at);
                }
            }
        }
    }

    private Entry entry(ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null) {
            throw damaged(record.offset());
        }
        String key = new String(record.key(), UTF_8);
        if (record.value() == null) {
            return new Entry(record.offset(), key, Optional.empty());
        }
        String value = new String(record.value(), UTF_8);
        Matcher version = VERSION.matcher(value);
        if (!version.lookingAt()) {
            throw damaged(record.offset());
        } else if (Integer.parseInt(version.group(1)) > FORMAT) {
            throw new Refusal(
                    Scope.FATAL,
                    "the journal " + name + " has format " + version.group(1) + ", and this Bulkhead reads up to "
                            + FORMAT,
                    "Use the newer Bulkhead that wrote it");
        }
        return new Entry(record.offset(), key, Optional.of(value.substring(version.end())));
    }

    Refusal damaged(long offset) {
        return new Refusal(
                Scope.FATAL,
                "the journal " + name + " is damaged at offset " + offset,
                "Delete that topic, and run the job with --fresh and sink.data_save_mode DROP_DATA to send every table again");
    }

    private Consumer<byte[], byte[]> consumer() {
        requireOpen();
        if (consumer == null) {
            consumer = cluster.brokers().consumer(Tuning.OF_CONSUMERS);
        }
        return consumer;
    }

    private void requireOpen() {
        if (closed) {
            throw Producers.closed();
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            if (producer != null) {
                producer.close(Duration.ZERO);
            }
        }
        synchronized (reading) {
            if (consumer != null) {
                consumer.close(Duration.ZERO);
            }
        }
    }
}
