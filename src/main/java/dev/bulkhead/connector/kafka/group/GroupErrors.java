package dev.bulkhead.connector.kafka.group;

import dev.bulkhead.connector.kafka.client.KafkaErrors;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import java.util.List;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupMaxSizeReachedException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Says what an error of Kafka's client means where the brokers are those under {@code cluster}. */
public final class GroupErrors {
    static final String RIGHTS = "Give the user in cluster.properties the rights on the topics that start with"
            + " _bulkhead-cluster- and the groups that start with bulkhead-cluster-, which docs/kafka.md lists";
    static final String RECREATED = "A worker creates it again when it joins";

    private static final String BY_HAND = "Create the cluster's topics by hand, as docs/kafka.md describes";

    private record Remedy(Class<? extends Exception> type, String hint) {}

    private static final List<Remedy> REMEDIES = List.of(
            new Remedy(AuthorizationException.class, RIGHTS),
            new Remedy(
                    InvalidSessionTimeoutException.class,
                    "Set cluster.session_timeout between the brokers' group.min.session.timeout.ms and"
                            + " group.max.session.timeout.ms, which are 6s and 30m by default"),
            new Remedy(GroupMaxSizeReachedException.class, "Start fewer workers, or raise the brokers' group.max.size"),
            new Remedy(
                    InconsistentGroupProtocolException.class,
                    "Another program has joined the job's consumer group; give that one a group of its own"),
            new Remedy(GroupNotEmptyException.class, "Stop the job's workers first"),
            new Remedy(
                    RecordTooLargeException.class,
                    "Let the cluster's topics take 1 MB by max.message.bytes, and remove cluster.properties.max.request.size"),
            new Remedy(PolicyViolationException.class, BY_HAND),
            new Remedy(InvalidReplicationFactorException.class, BY_HAND),
            new Remedy(TopicDeletionDisabledException.class, "Set the brokers' delete.topic.enable to true"),
            new Remedy(UnknownTopicOrPartitionException.class, RECREATED));

    private GroupErrors() {}

    public static Diagnosis diagnose(Exception error) {
        Diagnosis general = KafkaErrors.diagnose(error);
        String hint = REMEDIES.stream()
                .filter(remedy -> ErrorChain.find(error, remedy.type()).isPresent())
                .map(Remedy::hint)
                .findFirst()
                .orElseGet(() -> general.hint().replace("under properties", "under cluster.properties"));
        return new Diagnosis(general.scope(), false, null, general.message(), hint);
    }
}
