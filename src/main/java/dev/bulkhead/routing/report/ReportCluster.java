package dev.bulkhead.routing.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.TopicSpec;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.TopicConnector;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.Headers;
import java.time.Duration;
import java.util.Properties;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.component.kafka.KafkaComponent;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The cluster that takes a job's dead letters and events, as camel-kafka reaches it. */
final class ReportCluster {

    private final Job job;
    private final TopicSpec spec;
    private final TopicConnector.Topics topics;

    ReportCluster(Job job, TopicSpec spec, Warnings warnings) {
        this.job = job;
        this.spec = spec;
        this.topics = spec.open(warnings);
    }

    TopicConnector.Topics topics() {
        return topics;
    }

    /** A component of the engine's own, which the job's {@code camel.component.kafka} keys do not touch. */
    void bind(Beans beans, String scheme) {
        KafkaComponent component = new KafkaComponent();
        component.setAutowiredEnabled(false);
        component.setKafkaClientFactory(new Clients());
        component.getConfiguration().setKeySerializer(ByteArraySerializer.class.getName());
        component.getConfiguration().setValueSerializer(ByteArraySerializer.class.getName());
        beans.registry().accept(scheme, component);
    }

    /** Makes the exchange one message for the topic, with no header but the job's name. */
    Message address(Exchange exchange, String topic, String key, @Nullable String json) {
        Message message = exchange.getMessage();
        message.getHeaders().clear();
        message.setHeader(KafkaConstants.OVERRIDE_TOPIC, topic);
        message.setHeader(KafkaConstants.KEY, key.getBytes(UTF_8));
        message.setHeader(Headers.JOB, job.name());
        message.setBody(json == null ? null : json.getBytes(UTF_8));
        return message;
    }

    /** Whether the message is at fault, so that the next one may pass. */
    boolean refusesOnlyThis(Exception error) {
        return spec.connector().diagnose(error).scope() == Scope.ROW;
    }

    /** The cause and the remedy, fit to be shown. */
    String explain(Exception error) {
        Diagnosis diagnosis = spec.connector().diagnose(error);
        return job.secrets().redact(diagnosis.message() + ". " + diagnosis.hint() + ".");
    }

    /** Takes the connector's settings whole, since Camel's options cover only some of the client's properties. */
    private final class Clients extends DefaultKafkaClientFactory {

        @Override
        public String getBrokers(KafkaConfiguration configuration) {
            return String.valueOf(topics.producerSettings().get("bootstrap.servers"));
        }

        @Override
        public Producer<byte[], byte[]> getProducer(Properties camels) {
            // Camel has set a class loader that lacks the plugins, and restores the thread's own afterwards.
            Thread.currentThread().setContextClassLoader(job.plugins().loader());
            return new KafkaProducer<>(
                    topics.producerSettings(), new ByteArraySerializer(), new ByteArraySerializer()) {
                /** A message that is still under way has been given up, and must not keep the job from ending. */
                @Override
                public void close() {
                    close(Duration.ZERO);
                }
            };
        }
    }
}
