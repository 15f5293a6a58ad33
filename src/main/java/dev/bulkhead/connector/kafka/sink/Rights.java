package dev.bulkhead.connector.kafka.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks what the job's user may do, without doing it. Where the brokers do not tell, the user is taken to have the right. */
record Rights(Admin admin) {

    void requireOnTopic(String topic, Scope scope, AclOperation... needed) throws InterruptedException {
        Set<AclOperation> granted;
        try {
            granted = Answers.of(admin.describeTopics(
                                    List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                            .allTopicNames()
                            .thenApply(all -> all.values().iterator().next()))
                    .authorizedOperations();
        } catch (UnknownTopicOrPartitionException missing) {
            return;
        }
        if (granted == null || !granted.contains(AclOperation.DESCRIBE)) {
            return;
        }
        String lacking = Stream.of(needed)
                .filter(operation -> !granted.contains(operation))
                .map(operation -> operation.name().toLowerCase(Locale.ROOT))
                .collect(joining(" and "));
        if (!lacking.isEmpty()) {
            throw new Refusal(
                    scope,
                    "the job's user may not " + lacking + " the topic " + topic,
                    "Allow it to " + lacking + " that topic");
        }
    }

    /** The right to write an id includes that to describe it, which alone can be tried out. */
    void requireOnIds(String prefix) throws InterruptedException {
        try {
            Answers.of(admin.describeTransactions(List.of(prefix + "0-0")).all());
        } catch (TransactionalIdAuthorizationException denied) {
            throw new Refusal(
                    Scope.FATAL,
                    "the job's user may not use the transactional ids that start with " + prefix,
                    "Allow it to write them");
        } catch (KafkaException neverUsed) {
            // No claim has the token 0.
        }
    }
}
