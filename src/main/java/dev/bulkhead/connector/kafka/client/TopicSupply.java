package dev.bulkhead.connector.kafka.client;

import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates topics that are missing. */
public final class TopicSupply {
    private TopicSupply() {}

    /** It asks first, since a user who may write a topic need not be allowed to create it. */
    public static void provide(Admin admin, List<NewTopic> topics) throws InterruptedException, ExecutionException {
        for (NewTopic topic : topics) {
            if (Answers.unless(
                            UnknownTopicOrPartitionException.class,
                            admin.describeTopics(List.of(topic.name())).allTopicNames())
                    .isEmpty()) {
                var unused = Answers.unless(
                        TopicExistsException.class,
                        admin.createTopics(List.of(topic)).all());
            }
        }
    }
}
