package dev.bulkhead.connector.kafka.client;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.BrokerNotAvailableException;
import org.apache.kafka.common.errors.ConcurrentTransactionsException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.NotEnoughReplicasAfterAppendException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Says how far an error of Kafka's client reaches. */
public final class KafkaErrors {

    private record Meaning(Class<? extends Throwable> type, Scope scope, String hint) {}

    private static final String LOGIN = "Check security.protocol, sasl.mechanism and sasl.jaas.config under properties";
    private static final String TOO_LARGE =
            "Raise the topic's max.message.bytes and properties.max.request.size, or leave the large column out";
    private static final String REPLICAS = "Bring the topic's replicas back, or lower its min.insync.replicas";
    private static final String TAKEN_OVER = "Another process runs a job of this name; stop one of them, or rename it";
    private static final String TOO_SLOW =
            "If this repeats, raise sink.transaction_timeout, and look into the brokers' log";
    private static final String NEW_TOPIC = "Create the topic by hand, or correct the settings for new topics";
    private static final String BROKERS_LOG = "Look into the brokers' log";

    /** A subclass stands before its superclass. */
    private static final List<Meaning> MEANINGS = List.of(
            new Meaning(
                    SslAuthenticationException.class,
                    Scope.FATAL,
                    "Check the truststore and keystore under properties, and that the brokers' certificates name their hosts"),
            new Meaning(
                    IllegalSaslStateException.class,
                    Scope.FATAL,
                    "This port takes no SASL login; name the one that does, or correct properties.security.protocol"),
            new Meaning(AuthenticationException.class, Scope.FATAL, LOGIN),
            new Meaning(
                    TopicAuthorizationException.class,
                    Scope.TABLE,
                    "Allow the job's user to describe the topic, and to read it or to create and write it"),
            new Meaning(GroupAuthorizationException.class, Scope.FATAL, "Allow the job's user to read the group"),
            new Meaning(
                    TransactionalIdAuthorizationException.class,
                    Scope.FATAL,
                    "Allow the job's user to describe and write the transactional ids that start with bulkhead-"),
            new Meaning(AuthorizationException.class, Scope.FATAL, "Give the job's user the rights in docs/kafka.md"),
            new Meaning(ProducerFencedException.class, Scope.FATAL, TAKEN_OVER),
            new Meaning(InvalidProducerEpochException.class, Scope.TRANSIENT, TOO_SLOW),
            new Meaning(InvalidTxnStateException.class, Scope.TRANSIENT, TOO_SLOW),
            new Meaning(InvalidPidMappingException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(OutOfOrderSequenceException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(TransactionAbortedException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(TransactionAbortableException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(ConcurrentTransactionsException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(
                    InvalidTxnTimeoutException.class,
                    Scope.FATAL,
                    "Set sink.transaction_timeout to at most the brokers' transaction.max.timeout.ms"),
            new Meaning(RecordTooLargeException.class, Scope.ROW, TOO_LARGE),
            new Meaning(RecordBatchTooLargeException.class, Scope.ROW, "Raise the topic's segment.bytes"),
            new Meaning(
                    InvalidRecordException.class,
                    Scope.TABLE,
                    "A compacted topic needs a key: give the table one, or change the topic's cleanup.policy"),
            new Meaning(
                    InvalidTimestampException.class,
                    Scope.TABLE,
                    "Check this machine's clock, and the topic's limits for message timestamps"),
            new Meaning(
                    InvalidTopicException.class,
                    Scope.TABLE,
                    "A topic's name has up to 249 ASCII letters, digits, dots, dashes and underscores"),
            new Meaning(InvalidReplicationFactorException.class, Scope.TABLE, NEW_TOPIC),
            new Meaning(InvalidPartitionsException.class, Scope.TABLE, NEW_TOPIC),
            new Meaning(InvalidConfigurationException.class, Scope.TABLE, NEW_TOPIC),
            new Meaning(PolicyViolationException.class, Scope.TABLE, NEW_TOPIC),
            new Meaning(UnknownTopicOrPartitionException.class, Scope.TRANSIENT, "Check that the topic exists"),
            new Meaning(
                    OffsetOutOfRangeException.class,
                    Scope.TABLE,
                    "Kafka no longer has these messages; keep the topic's messages for longer"),
            new Meaning(NotEnoughReplicasException.class, Scope.TRANSIENT, REPLICAS),
            new Meaning(NotEnoughReplicasAfterAppendException.class, Scope.TRANSIENT, REPLICAS),
            new Meaning(KafkaStorageException.class, Scope.TRANSIENT, "Check the brokers' disks"),
            // Whether one partition is silent or the whole cluster, the ping that follows tells.
            new Meaning(
                    TimeoutException.class,
                    Scope.TRANSIENT,
                    "Check that the brokers are running and can be reached, and that each partition has a leader"),
            new Meaning(RetriableException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(BrokerNotAvailableException.class, Scope.TRANSIENT, BROKERS_LOG),
            new Meaning(UnsupportedVersionException.class, Scope.FATAL, "Upgrade the brokers"),
            new Meaning(ConfigException.class, Scope.FATAL, "Correct it under properties"));

    private KafkaErrors() {}

    /** The outermost cause that is known decides, since the client wraps errors in ones that say little. */
    public static Diagnosis diagnose(Exception error) {
        return ErrorChain.of(error).stream()
                .flatMap(cause -> known(cause).stream())
                .findFirst()
                .orElseGet(() -> new Diagnosis(Scope.TABLE, false, null, reasons(error), BROKERS_LOG));
    }

    /** What the error and its causes say, without the repetitions of wrappers. */
    static String reasons(Throwable error) {
        List<String> said = ErrorChain.of(error).stream()
                .filter(cause -> cause.getCause() == null
                        || (cause.getMessage() != null
                                && !cause.getMessage().equals(cause.getCause().toString())))
                .map(cause -> Objects.requireNonNullElse(
                                cause.getMessage(), cause.getClass().getSimpleName())
                        .replaceFirst("\\.$", ""))
                .distinct()
                .toList();
        return said.stream()
                .filter(one -> said.stream().noneMatch(other -> !other.equals(one) && other.contains(one)))
                .collect(joining(": "));
    }

    private static Optional<Diagnosis> known(Throwable cause) {
        if (cause instanceof Refusal own) {
            return Optional.of(new Diagnosis(own.scope(), false, null, String.valueOf(own.getMessage()), own.hint()));
        }
        return MEANINGS.stream()
                .filter(meaning -> meaning.type().isInstance(cause))
                .findFirst()
                .map(meaning ->
                        new Diagnosis(meaning.scope(), false, null, "Kafka: " + reasons(cause), meaning.hint()));
    }
}
