package dev.bulkhead.routing;

import dev.bulkhead.engine.JobRun;
import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.engine.work.Routes;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Job;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.ManyRoutesContext;
import dev.bulkhead.routing.hook.Hook;
import dev.bulkhead.routing.hook.Listeners;
import dev.bulkhead.routing.hook.SteppedRoutes;
import dev.bulkhead.routing.monitor.Metrics;
import dev.bulkhead.routing.monitor.RouteBeans;
import dev.bulkhead.routing.report.EventTopicSteps;
import dev.bulkhead.routing.report.LetterTableSteps;
import dev.bulkhead.routing.report.LetterTopicSteps;
import dev.bulkhead.routing.report.NoticeSteps;
import dev.bulkhead.routing.report.SummaryTableSteps;
import dev.bulkhead.routing.table.CheckpointSteps;
import dev.bulkhead.routing.table.TableRoutes;
import dev.bulkhead.routing.table.TableSteps;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.management.JMException;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.jspecify.annotations.Nullable;

/** Joins a run to the routes, and holds the beans of {@code routes/job.yaml}. */
final class JobBeans {

    private final Supplier<ManyRoutesContext> context;
    private final TableRoutes routes;
    private final Control control;
    private volatile Routes entrance;
    private @Nullable RouteBeans managed;
    private @Nullable ProducerTemplate template;

    private final Optional<NoticeSteps> notices;
    private final Optional<EventTopicSteps> eventTopic;

    JobBeans(
            Job job,
            JobRun run,
            MeterRegistry meters,
            Supplier<ManyRoutesContext> context,
            BiConsumer<String, Object> registry) {
        this.context = context;
        Beans beans = new Beans(registry);

        registry.accept(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        routes = new TableRoutes(context, run::fail);
        entrance = routes;
        control = run.control();
        Checkpoints checkpoints = new Checkpoints(signal -> send("direct:checkpoint", signal));
        TableSteps.bind(beans, run::redeliver);
        CheckpointSteps.bind(beans, checkpoints, run::barrier, run::commit);
        SummaryTableSteps.bind(beans, job, run::report, run.share(), run.warnings());

        beans.condition(
                "hasLetterTable",
                exchange ->
                        job.deadLetters().table().isPresent() && run.letters().isPresent());
        Optional<LetterTopicSteps> letterTopic = LetterTopicSteps.isWanted(job)
                ? Optional.of(new LetterTopicSteps(beans, job, run::letters, run.warnings()))
                : Optional.empty();
        beans.condition("hasLetterTopic", exchange -> letterTopic.isPresent());
        beans.condition(
                "hasLetterNews",
                exchange -> (job.deadLetters().table().isPresent() || letterTopic.isPresent())
                        && (run.streaming().filter(StreamTry::takeLetterNews).isPresent()
                                || letterTopic
                                        .filter(LetterTopicSteps::isBehind)
                                        .isPresent()));
        job.deadLetters()
                .table()
                .ifPresent(table -> LetterTableSteps.bind(
                        beans,
                        job,
                        table,
                        () -> StoredLetter.allIn(run.letters().orElseThrow()),
                        run.warnings()));
        beans.condition("hasTry", exchange -> run.hasTry());
        beans.step("backOff", exchange -> run.backOff());
        beans.step("discover", exchange -> run.discover(entrance, checkpoints));
        beans.step("runTables", exchange -> run.runTables());
        beans.step("rediscover", exchange -> run.streaming().ifPresent(StreamTry::rediscover));
        beans.step("startCopies", exchange -> run.streaming().ifPresent(StreamTry::startCopies));
        beans.step("repair", exchange -> run.repair());
        beans.step("sweep", exchange -> run.sweep());
        beans.step("fail", exchange -> run.fail(Beans.caught(exchange)));
        beans.step("release", exchange -> run.release());
        beans.step("summarize", exchange -> run.summarize());
        beans.step("exportMetrics", exchange -> new Metrics(job, run, meters).leaveCounters());
        beans.step(
                "sample",
                exchange -> run.lookout()
                        .sample(() -> run.share().committedRows((long) Metrics.count(meters, "rows.committed"))));
        notices = job.notifications().map(spec -> new NoticeSteps(beans, run, spec));
        eventTopic = EventTopicSteps.isWanted(job)
                ? Optional.of(new EventTopicSteps(beans, job, run.warnings()))
                : Optional.empty();
    }

    /** Adds the engine's own listeners, once their routes have started. */
    void subscribe(Listeners listeners) {
        eventTopic.ifPresent(topic -> listeners.add(
                "The sender to events.topic",
                topic.farewell(),
                any -> true,
                event -> send("direct:event-topic", event)));
    }

    /** Sends the units through what the user has added. The caller closes it. */
    SteppedRoutes step(Supplier<Workplace> place, Listeners listeners) {
        SteppedRoutes stepped = new SteppedRoutes(routes, Hook.entrances(context.get(), Hook.STEP), place, listeners);
        entrance = stepped;
        return stepped;
    }

    synchronized RouteBeans managed() throws JMException {
        if (managed == null) {
            managed = new RouteBeans(control, routes, context.get());
        }
        return managed;
    }

    void tellEnding() throws InterruptedException {
        eventTopic.ifPresent(EventTopicSteps::jobEnded);
        if (notices.isPresent()) {
            notices.get().tellEnding(this::send);
        }
    }

    void send(String endpoint, Object body) {
        template().sendBody(endpoint, body);
    }

    private synchronized ProducerTemplate template() {
        if (template == null) {
            template = context.get().createProducerTemplate();
        }
        return template;
    }
}
