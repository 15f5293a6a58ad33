package dev.bulkhead.connector.kafka.group;

import dev.bulkhead.connector.kafka.client.Brokers;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Group;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A consumer that is in the group for the sake of its partitions, and reads none. It has a thread, so that no work delays it. */
final class Membership implements ConsumerRebalanceListener {
    private static final Duration GLANCE = Duration.ofMillis(50);
    private static final Duration FAREWELL = Duration.ofSeconds(2);

    /** A member hears that the partitions are to be dealt anew only in the answer to a heartbeat. */
    private static final long MOST_HEARTBEAT_MILLIS = 250;

    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private final Thread thread = Daemon.thread("bulkhead-membership", this::attend);
    private volatile Optional<Group.Seat> seat = Optional.empty();
    private volatile @Nullable RuntimeException failure;
    private volatile boolean ended;

    private Membership(Consumer<byte[], byte[]> consumer, String topic) {
        this.consumer = consumer;
        this.topic = topic;
    }

    static Membership begin(Brokers brokers, GroupTopics topics, Duration sessionTimeout) {
        long session = sessionTimeout.toMillis();
        Membership membership = new Membership(
                brokers.consumer(Map.of(
                        "group.id", topics.group(),
                        "partition.assignment.strategy", StickyAssignor.class.getName(),
                        "session.timeout.ms", Long.toString(session),
                        "max.poll.interval.ms", Long.toString(session),
                        "heartbeat.interval.ms", Long.toString(Math.min(MOST_HEARTBEAT_MILLIS, session / 4)))),
                topics.changes());
        membership.thread.start();
        return membership;
    }

    Optional<Group.Seat> seat() {
        RuntimeException known = failure;
        if (known != null) {
            throw known;
        }
        return seat;
    }

    private void attend() {
        try {
            consumer.subscribe(List.of(topic), this);
            while (!ended) {
                var unused = consumer.poll(GLANCE);
            }
        } catch (RuntimeException lost) {
            failure = lost;
        } finally {
            seat = Optional.empty();
            leave();
        }
    }

    private void leave() {
        try {
            consumer.close(FAREWELL);
        } catch (KafkaException unheard) {
            // The group counts it out when its session ends.
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> added) {
        int all = consumer.partitionsFor(topic).size();
        if (all == 0) {
            failure = new Refusal(Scope.SHARED, "the topic " + topic + " has been deleted", GroupErrors.RECREATED);
            return;
        }
        Set<TopicPartition> own = consumer.assignment();
        consumer.pause(own);
        own.forEach(partition -> consumer.seek(partition, 0));
        seat = Optional.of(new Group.Seat(
                consumer.groupMetadata().generationId(),
                own.stream().map(TopicPartition::partition).sorted().toList(),
                all));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        seat = Optional.empty();
    }

    void end() {
        ended = true;
        try {
            thread.join(FAREWELL.multipliedBy(2).toMillis());
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
