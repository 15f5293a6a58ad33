package dev.bulkhead.connector.kafka.group;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.connector.kafka.client.Brokers;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Group;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** A job's consumer group and topics, seen from outside. */
public final class KafkaGroupOffice implements Group.Office {
    private final Admin admin;
    private final GroupTopics topics;

    public KafkaGroupOffice(Brokers brokers, String job) throws InterruptedException {
        topics = new GroupTopics(job);
        admin = brokers.connect();
    }

    @Override
    public void probe(Group.Setting setting, Warnings warnings) throws InterruptedException, ExecutionException {
        for (NewTopic wanted : topics.wanted(setting.partitions())) {
            Optional<TopicDescription> found = describe(wanted.name());
            if (found.isEmpty()) {
                admin.createTopics(List.of(wanted), new CreateTopicsOptions().validateOnly(true))
                        .all()
                        .get();
                continue;
            }
            require(
                    found.get().authorizedOperations(),
                    "topic " + wanted.name(),
                    AclOperation.READ,
                    AclOperation.WRITE);
            int partitions = found.get().partitions().size();
            if (wanted.name().equals(topics.changes()) && partitions != setting.partitions()) {
                warnings.warn("The cluster's topics have " + partitions + " partitions, and cluster.partitions counts"
                        + " only when they are created.");
            }
        }
        Optional<ConsumerGroupDescription> group = group();
        require(
                group.map(ConsumerGroupDescription::authorizedOperations).orElse(null),
                "group " + topics.group(),
                AclOperation.READ);
        requireAllowed(setting.sessionTimeout());
    }

    /** Brokers that do not tell the rights are believed. */
    private static void require(@Nullable Set<AclOperation> allowed, String what, AclOperation... needed) {
        if (allowed != null && !allowed.isEmpty() && !allowed.containsAll(List.of(needed))) {
            throw new Refusal(Scope.FATAL, "the job's user may not use the " + what, GroupErrors.RIGHTS);
        }
    }

    /** Only a user who may see the brokers' settings learns this before a worker joins. */
    private void requireAllowed(Duration session) throws InterruptedException, ExecutionException {
        ConfigResource broker = new ConfigResource(
                ConfigResource.Type.BROKER,
                admin.describeCluster().nodes().get().iterator().next().idString());
        Optional<Config> settings = Answers.unless(
                        AuthorizationException.class,
                        admin.describeConfigs(List.of(broker)).all())
                .map(all -> all.get(broker));
        long millis = session.toMillis();
        if (millis < number(settings, "group.min.session.timeout.ms").orElse(millis)
                || millis > number(settings, "group.max.session.timeout.ms").orElse(millis)) {
            throw new InvalidSessionTimeoutException("the brokers refuse a session timeout of " + millis + " ms");
        }
    }

    private static Optional<Long> number(Optional<Config> settings, String name) {
        return settings.map(all -> all.get(name)).map(ConfigEntry::value).map(Long::valueOf);
    }

    @Override
    public int members() throws InterruptedException, ExecutionException {
        return group().map(found -> found.members().size()).orElse(0);
    }

    @Override
    public void remove() throws InterruptedException, ExecutionException {
        // The group goes first, since the brokers refuse that while it has members.
        var unused = Answers.unless(
                GroupIdNotFoundException.class,
                admin.deleteConsumerGroups(List.of(topics.group())).all());
        for (NewTopic topic : topics.wanted(1)) {
            unused = Answers.unless(
                    UnknownTopicOrPartitionException.class,
                    admin.deleteTopics(List.of(topic.name())).all());
        }
    }

    private Optional<TopicDescription> describe(String topic) throws InterruptedException, ExecutionException {
        DescribeTopicsOptions withRights = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return Answers.unless(
                        UnknownTopicOrPartitionException.class,
                        admin.describeTopics(List.of(topic), withRights).allTopicNames())
                .map(all -> all.get(topic));
    }

    private Optional<ConsumerGroupDescription> group() throws InterruptedException, ExecutionException {
        DescribeConsumerGroupsOptions withRights =
                new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true);
        return Answers.unless(
                        GroupIdNotFoundException.class,
                        admin.describeConsumerGroups(List.of(topics.group()), withRights)
                                .all())
                .map(all -> all.get(topics.group()));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
