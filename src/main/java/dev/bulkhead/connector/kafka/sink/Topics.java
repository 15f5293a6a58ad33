package dev.bulkhead.connector.kafka.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.connector.kafka.client.KafkaErrors;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks topics up and creates them, and remembers what it has seen. Any thread may call it. */
final class Topics {

    private static final int NAMES_IN_A_CALL = 500;
    private static final long PAUSE_MILLIS = 10;

    private final Admin admin;
    private final Duration timeout;
    private final Map<String, Optional<Topic>> seen = new ConcurrentHashMap<>();
    private final Outages outages;

    Topics(Admin admin, Duration timeout) {
        this.admin = admin;
        this.timeout = timeout;
        this.outages = new Outages(timeout.dividedBy(2));
    }

    /** As it was last seen, or else as it is. */
    Optional<Topic> find(String name) throws InterruptedException {
        Optional<Topic> known = seen.get(name);
        return known != null ? known : look(name);
    }

    Topic require(String name) throws InterruptedException {
        return find(name).orElseThrow(() -> gone(name));
    }

    static Refusal gone(String name) {
        return Refusal.ofTable(
                "the topic " + name + " is gone",
                "Create it again, or have it created and filled afresh with bulkhead resync");
    }

    /** As it is now. */
    Optional<Topic> look(String name) throws InterruptedException {
        return new Inquiry(List.of(name)).answer(name);
    }

    /** Looks many up at once. One that is refused is only forgotten, so that its own table meets the error. */
    void survey(Collection<String> names) throws InterruptedException {
        List<String> distinct = names.stream().distinct().toList();
        for (int from = 0; from < distinct.size(); from += NAMES_IN_A_CALL) {
            List<String> some = distinct.subList(from, Math.min(distinct.size(), from + NAMES_IN_A_CALL));
            Inquiry inquiry = new Inquiry(some);
            for (String name : some) {
                try {
                    inquiry.answer(name);
                } catch (KafkaException error) {
                    if (KafkaErrors.diagnose(error).scope() != Scope.TABLE) {
                        throw error;
                    }
                    forget(name);
                }
            }
        }
    }

    /** Forgets the topics that have been deleted or replaced, which no producer tells, and notes the partitions without a leader. */
    void review() throws InterruptedException {
        List<Topic> known = seen.values().stream().flatMap(Optional::stream).toList();
        if (known.isEmpty()) {
            return;
        }
        Map<String, KafkaFuture<TopicDescription>> answers =
                admin.describeTopics(known.stream().map(Topic::name).toList()).topicNameValues();
        for (Topic topic : known) {
            try {
                TopicDescription present = Answers.of(requireNonNull(answers.get(topic.name())));
                outages.see(present);
                if (!present.topicId().toString().equals(topic.id())) {
                    forget(topic.name());
                }
            } catch (UnknownTopicOrPartitionException | AuthorizationException lost) {
                forget(topic.name());
            }
        }
    }

    /** Sending to a partition that stays without a leader would hold a worker, and begin a transaction that cannot end. */
    void requireLeader(String name, int partition) throws InterruptedException {
        if (outages.lasts(name, partition) && look(name).isPresent() && outages.lasts(name, partition)) {
            throw new Refusal(
                    Scope.TRANSIENT,
                    "partition " + partition + " of the topic " + name + " has no leader",
                    "Bring one of its brokers back");
        }
    }

    /** Why messages that were made for the topic as it was may never get through, going by what was last seen. */
    Optional<Refusal> obstacle(Topic earlier) {
        Optional<Topic> present = seen.getOrDefault(earlier.name(), Optional.of(earlier));
        if (present.isEmpty()) {
            return Optional.of(gone(earlier.name()));
        }
        return present.filter(topic -> topic.messageBytes() < earlier.messageBytes())
                .map(topic -> new Refusal(
                        Scope.TRANSIENT,
                        "the topic " + topic.name() + " has come to take smaller messages",
                        "Run the job again"));
    }

    void forget(String name) {
        seen.remove(name);
    }

    private final class Inquiry {
        private final Map<String, KafkaFuture<TopicDescription>> descriptions;
        private final Map<ConfigResource, KafkaFuture<Config>> configs;

        Inquiry(List<String> names) {
            descriptions = admin.describeTopics(names).topicNameValues();
            configs = admin.describeConfigs(names.stream().map(Topics::resource).toList())
                    .values();
        }

        Optional<Topic> answer(String name) throws InterruptedException {
            Optional<Topic> found;
            try {
                TopicDescription topic = Answers.of(requireNonNull(descriptions.get(name)));
                outages.see(topic);
                found = Optional.of(new Topic(
                        name, topic.topicId().toString(), topic.partitions().size(), settings(name)));
            } catch (UnknownTopicOrPartitionException missing) {
                found = Optional.empty();
            } catch (TopicAuthorizationException nameless) {
                throw new TopicAuthorizationException(Set.of(name));
            }
            seen.put(name, found);
            return found;
        }

        private Optional<Topic.Settings> settings(String name) throws InterruptedException {
            try {
                return Optional.of(Topic.Settings.of(Answers.of(requireNonNull(configs.get(resource(name))))));
            } catch (AuthorizationException hidden) {
                return Optional.empty();
            }
        }
    }

    private static ConfigResource resource(String name) {
        return new ConfigResource(ConfigResource.Type.TOPIC, name);
    }

    /** Fails where creating it would, and changes nothing. */
    void rehearse(NewTopic wanted) throws InterruptedException {
        ask(wanted, new CreateTopicsOptions().validateOnly(true));
    }

    /** Creates it unless it is there, and waits until the brokers know of it. */
    Topic create(NewTopic wanted) throws InterruptedException {
        ask(wanted, new CreateTopicsOptions());
        long began = System.nanoTime();
        while (System.nanoTime() - began < timeout.toNanos()) {
            Optional<Topic> made = look(wanted.name());
            if (made.isPresent()) {
                return made.get();
            }
            Thread.sleep(PAUSE_MILLIS);
        }
        throw new TimeoutException("the new topic " + wanted.name() + " has not appeared");
    }

    private void ask(NewTopic wanted, CreateTopicsOptions options) throws InterruptedException {
        try {
            Answers.of(admin.createTopics(List.of(wanted), options).all());
        } catch (TopicExistsException raced) {
            // Another table or process was quicker.
        } catch (KafkaException error) {
            Diagnosis found = KafkaErrors.diagnose(error);
            throw new Refusal(
                    found.scope(),
                    "the topic " + wanted.name() + " cannot be created: " + found.message(),
                    found.hint(),
                    error);
        }
    }

    /** The offsets of these partitions, where open transactions count as written. */
    Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which)
            throws InterruptedException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, which));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        Answers.of(admin.listOffsets(asked).all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }
}
