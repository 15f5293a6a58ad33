package dev.bulkhead.connector.kafka.client;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The cluster at one end of a job. It holds no connection: whoever asks for a client closes it. Any thread may call it.
 *
 * <p>A client's settings are, from the weakest: this class's defaults, the caller's, the job's {@code properties}, and
 * those that the guarantees need.
 */
public final class Brokers {
    private final Connector.Setting job;
    private final String section;
    private final List<BrokerAddress> addresses;
    private final ClientProperties properties;
    private final AtomicInteger clients = new AtomicInteger();

    /** {@code section} is where the job file has its keys, such as {@code sink}. Touches nothing. */
    public Brokers(Connector.Setting job, String section, Warnings warnings) {
        this.job = job;
        this.section = section;
        addresses = ClientOptions.brokers(job.options());
        properties = properties(job);
        properties.doubts(section).forEach(warnings::warn);
    }

    /** Throws an {@link IllegalArgumentException} for a mistake among the client's properties. */
    public static void check(Connector.Setting job) {
        ClientProperties properties = properties(job);
        if (!properties.given().isEmpty()) {
            withPlugins(job, () -> {
                properties.check();
                return properties;
            });
        }
    }

    private static ClientProperties properties(Connector.Setting job) {
        return new ClientProperties(ClientOptions.properties(job.options()));
    }

    /** How long the brokers may be silent. The clients' calls give up after it by themselves. */
    public Duration timeout() {
        return job.options().get(ClientOptions.TIMEOUT);
    }

    /** The job's own value for one of the client's properties. */
    public Optional<String> property(String name) {
        return Optional.ofNullable(properties.given().get(name)).map(String::strip);
    }

    /** An admin client that has logged in and been answered. An end opens this first, since it explains a failure best. */
    public Admin connect() throws InterruptedException {
        Doorstep doorstep = new Doorstep(addresses, properties, section, timeout());
        doorstep.knock();
        Admin admin = create(() -> Admin.create(settings(Map.of(), Map.of())));
        boolean answered = false;
        try {
            String unused = clusterId(admin);
            answered = true;
            return admin;
        } catch (TimeoutException silent) {
            throw doorstep.explain(silent);
        } finally {
            if (!answered) {
                admin.close(Duration.ZERO);
            }
        }
    }

    /** Asks the cluster for its id, so it also serves as a ping. */
    public String clusterId(Admin admin) throws InterruptedException {
        DescribeClusterOptions patience =
                new DescribeClusterOptions().timeoutMs((int) timeout().toMillis());
        return Answers.of(admin.describeCluster(patience).clusterId());
    }

    /** An idempotent producer that waits for all replicas. It is transactional if {@code defaults} has an id for that. */
    public Producer<byte[], byte[]> producer(Map<String, String> defaults) {
        Map<String, Object> settings = producerSettings(defaults);
        return create(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    public Map<String, Object> producerSettings(Map<String, String> defaults) {
        Map<String, Object> settings = settings(defaults, Guarantees.OF_PRODUCERS);
        settings.putIfAbsent("max.block.ms", Long.toString(timeout().toMillis()));
        return settings;
    }

    /**
     * A consumer that reads only what is committed, commits nothing by itself, and fails at an offset that is gone. It has a
     * group if {@code defaults} names one.
     */
    public Consumer<byte[], byte[]> consumer(Map<String, String> defaults) {
        Map<String, Object> settings = settings(defaults, Guarantees.OF_CONSUMERS);
        return create(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    private Map<String, Object> settings(Map<String, String> defaults, Map<String, String> needed) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("client.id", "bulkhead-" + job.job() + "-" + section + "-" + clients.incrementAndGet());
        settings.put("request.timeout.ms", Long.toString(timeout().toMillis()));
        settings.put("enable.metrics.push", "false");
        settings.putAll(defaults);
        settings.putAll(properties.given());
        settings.putAll(needed);
        settings.put("bootstrap.servers", toString());
        // The admin client refuses to wait less for a call than for one request.
        settings.putIfAbsent(
                "default.api.timeout.ms",
                property("request.timeout.ms")
                        .filter(given -> given.matches("[0-9]{1,10}")
                                && Long.parseLong(given) > timeout().toMillis())
                        .orElse(Long.toString(timeout().toMillis())));
        return settings;
    }

    private <T> T create(Supplier<T> client) {
        try {
            return withPlugins(job, client);
        } catch (KafkaException unfit) {
            throw new Refusal(
                    // A client also refuses to start while none of the brokers' names resolves.
                    addresses.stream().anyMatch(Doorstep::resolves) ? Scope.FATAL : Scope.SHARED,
                    "Kafka's client could not be set up: " + KafkaErrors.reasons(unfit),
                    "Check " + section + ".brokers and " + section + ".properties, and the files that they name",
                    unfit);
        }
    }

    /** The client finds login modules and other plugins through the thread's class loader. */
    private static <T> T withPlugins(Connector.Setting job, Supplier<T> step) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(job.plugins());
        try {
            return step.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** The addresses that the job names. */
    @Override
    public String toString() {
        return addresses.stream().map(BrokerAddress::toString).collect(joining(","));
    }
}
