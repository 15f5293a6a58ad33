package dev.bulkhead.connector.kafka.source;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.connector.kafka.client.Brokers;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The questions that a source asks its brokers. Any thread may call it. */
final class Cluster implements AutoCloseable {

    /** A topic as the brokers have it. */
    record Description(String id, int partitions) {}

    /** The topics that a job wants, as far as they exist, and why it may not look at others. */
    record Catalog(Map<String, Description> found, Map<String, Exception> refused) {}

    private static final int GROUP_MILLIS = 4000;

    private final Brokers brokers;
    private final Admin admin;

    Cluster(Brokers brokers) throws InterruptedException {
        this.brokers = brokers;
        this.admin = brokers.connect();
    }

    String id() throws InterruptedException {
        return brokers.clusterId(admin);
    }

    Catalog catalog(Subscription subscription) throws InterruptedException {
        List<String> names = subscription.named().isEmpty()
                ? Answers.of(admin.listTopics().names()).stream()
                        .filter(subscription::covers)
                        .toList()
                : subscription.named();
        Catalog catalog = new Catalog(new HashMap<>(), new HashMap<>());
        for (Map.Entry<String, KafkaFuture<TopicDescription>> topic :
                admin.describeTopics(names).topicNameValues().entrySet()) {
            try {
                TopicDescription described = Answers.of(topic.getValue());
                catalog.found()
                        .put(
                                topic.getKey(),
                                new Description(
                                        String.valueOf(described.topicId()),
                                        described.partitions().size()));
            } catch (TopicAuthorizationException | InvalidTopicException refused) {
                catalog.refused().put(topic.getKey(), refused);
            } catch (UnknownTopicOrPartitionException missing) {
                // It may come later.
            }
        }
        return catalog;
    }

    Map<TopicPartition, Long> earliest(Collection<TopicPartition> partitions) throws InterruptedException {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Beyond every committed message, also one that lies behind another writer's open transaction. */
    Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) throws InterruptedException {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** As far as they can be read now. */
    Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) throws InterruptedException {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /** Of the first messages of this time or later, in the partitions that have any. */
    Map<TopicPartition, Long> since(Collection<TopicPartition> partitions, long millis) throws InterruptedException {
        Map<TopicPartition, Long> offsets =
                offsets(partitions, OffsetSpec.forTimestamp(millis), IsolationLevel.READ_COMMITTED);
        offsets.values().removeIf(offset -> offset < 0);
        return offsets;
    }

    /** A partition without an offset of the group is read from its beginning. */
    Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions, Start start, String group)
            throws InterruptedException {
        Map<TopicPartition, Long> starts = start.sort() == Start.Sort.LATEST || start.sort() == Start.Sort.TIME
                ? stableEnds(partitions)
                : earliest(partitions);
        if (start.sort() == Start.Sort.TIME) {
            starts.putAll(since(partitions, start.millis()));
        } else if (start.sort() == Start.Sort.GROUP && !partitions.isEmpty()) {
            Answers.of(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .forEach((partition, committed) -> starts.computeIfPresent(
                            partition, (same, first) -> committed == null ? first : committed.offset()));
        }
        return starts;
    }

    /** Leaves out the partitions of topics that have just been deleted or forbidden. */
    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation)
            throws InterruptedException {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        if (partitions.isEmpty()) {
            return offsets;
        }
        ListOffsetsResult result = admin.listOffsets(
                partitions.stream().distinct().collect(Collectors.toMap(partition -> partition, any -> spec)),
                new ListOffsetsOptions(isolation));
        for (TopicPartition partition : partitions) {
            try {
                offsets.put(
                        partition, Answers.of(result.partitionResult(partition)).offset());
            } catch (UnknownTopicOrPartitionException | TopicAuthorizationException gone) {
                // The next look at the catalog deals with it.
            }
        }
        return offsets;
    }

    void commit(String group, Map<TopicPartition, Long> offsets) throws InterruptedException {
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
        offsets.forEach((partition, offset) -> committed.put(partition, new OffsetAndMetadata(offset)));
        Answers.of(admin.alterConsumerGroupOffsets(
                        group, committed, new AlterConsumerGroupOffsetsOptions().timeoutMs(GROUP_MILLIS))
                .all());
    }

    /** Returns whether there was such a group. */
    boolean delete(String group) throws InterruptedException {
        try {
            Answers.of(admin.deleteConsumerGroups(List.of(group)).all());
            return true;
        } catch (GroupIdNotFoundException none) {
            return false;
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
