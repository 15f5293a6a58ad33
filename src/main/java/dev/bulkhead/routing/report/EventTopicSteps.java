package dev.bulkhead.routing.report;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.hook.JsonBodies;
import dev.bulkhead.routing.hook.Listeners;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The beans of {@code routes/event-topic.yaml}. One listener's thread calls them. */
public final class EventTopicSteps {

    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
    private static final String EVENT = "jobEvent";

    private final String topic;
    private final ReportCluster cluster;
    private final Warnings warnings;
    private final CountDownLatch ended = new CountDownLatch(1);
    private Duration pause = FIRST_PAUSE;
    private boolean provided;
    private boolean refusedOne;
    private boolean lastTry;
    private boolean givenUp;

    public EventTopicSteps(Beans beans, Job job, Warnings warnings) {
        this.topic = job.topics().orElseThrow().events().orElseThrow();
        this.cluster = new ReportCluster(job, job.topics().orElseThrow(), warnings);
        this.warnings = warnings;
        cluster.bind(beans, "bulkhead-event-topic");
        beans.step(
                "takeEvent",
                exchange -> exchange.setProperty(EVENT, exchange.getMessage().getBody()));
        beans.condition("owesEvent", exchange -> exchange.getProperty(EVENT) != null && !givenUp);
        beans.step("draftEvent", this::draft);
        beans.step("eventSent", exchange -> {
            exchange.removeProperty(EVENT);
            pause = FIRST_PAUSE;
        });
        beans.step("eventFailed", this::failed);
    }

    public static boolean isWanted(Job job) {
        return job.topics().filter(topics -> topics.events().isPresent()).isPresent();
    }

    /** How long a job that has ended waits for the topic. */
    public Duration farewell() {
        return cluster.topics().timeout();
    }

    /** From now on, the first failure is the last. Any thread may call it. */
    public void jobEnded() {
        ended.countDown();
    }

    private void draft(Exchange exchange) throws Exception {
        lastTry = ended.getCount() == 0;
        if (!provided) {
            cluster.topics().provide(topic);
            provided = true;
        }
        JobEvent event = exchange.getProperty(EVENT, JobEvent.class);
        String key = event.table() == null ? event.job() : event.job() + "/" + event.table();
        Message message = cluster.address(exchange, topic, key, JsonBodies.of(event));
        Listeners.label(event, message);
    }

    private void failed(Exchange exchange) throws InterruptedException {
        Exception error = Beans.caught(exchange);
        if (cluster.refusesOnlyThis(error)) {
            exchange.removeProperty(EVENT);
            if (!refusedOne) {
                warnings.warn("The topic " + topic
                        + " misses the events that are too large for it. Raise its max.message.bytes.");
            }
            refusedOne = true;
            return;
        }
        provided = false;
        if (lastTry) {
            givenUp = true;
            warnings.warn("The topic " + topic + " has missed the job's last events: " + cluster.explain(error));
            return;
        }
        if (pause.equals(FIRST_PAUSE)) {
            warnings.warn("The topic " + topic + " does not get the job's events: " + cluster.explain(error)
                    + " They wait for it while the job runs.");
        }
        boolean unused = ended.await(pause.toMillis(), TimeUnit.MILLISECONDS);
        pause = Duration.ofMillis(Math.min(2 * pause.toMillis(), LONGEST_PAUSE.toMillis()));
    }
}
