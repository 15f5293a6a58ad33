package dev.bulkhead.routing;

import dev.bulkhead.engine.JobRun;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.run.Share;
import dev.bulkhead.engine.watch.Lookout;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ShippedRoutes;
import dev.bulkhead.routing.hook.Additions;
import dev.bulkhead.routing.hook.Hook;
import dev.bulkhead.routing.hook.Listeners;
import dev.bulkhead.routing.hook.SteppedRoutes;
import dev.bulkhead.routing.monitor.Metrics;
import dev.bulkhead.routing.report.EventTopicSteps;
import dev.bulkhead.routing.report.LetterTopicSteps;
import dev.bulkhead.state.StateFolder;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.management.JMException;
import javax.management.MBeanServer;

/** Runs a job on Camel Main, with the routes under {@code routes/}. */
public final class JobRunner implements Watched {

    private final Job job;
    private final JobRun run;
    private final Listeners listeners;
    private volatile Optional<JobBeans> started = Optional.empty();
    private final MeterRegistry meters = new SimpleMeterRegistry();

    public JobRunner(Job job, Request request, StateFolder state, JobListener listener, FailPoints failPoints) {
        this.job = job;
        this.listeners = new Listeners(job, listener, this::share);
        this.run = new JobRun(job, request, state, listeners, failPoints, Clock.systemUTC());
    }

    /** Called before it runs. The listener has a thread of its own. */
    public void onEvent(Consumer<JobEvent> listener) {
        listeners.add(listener);
    }

    /** Returns when the job has ended, however that went; a shared failure is in the report. */
    public JobReport run() {
        EmbeddedMain main = new EmbeddedMain(job, routeFiles());
        try {
            JobReport report = runOn(main);
            listeners.ended(report);
            return report;
        } finally {
            if (Additions.in(job)) {
                Additions.stop(main, run.warnings());
            } else {
                main.stop();
            }
        }
    }

    private JobReport runOn(EmbeddedMain main) {
        try {
            boolean adds = Additions.in(job);
            // Planning gains by an early start, but it claims the journal, which routes that fail to start must not
            // cost. Its warnings are events, too.
            boolean early = !adds && !EventTopicSteps.isWanted(job);
            if (early) {
                run.begin();
            }
            JobBeans beans = new JobBeans(job, run, meters, main::context, main::bind);
            if (adds) {
                new Additions(job).start(main, run::isHalted);
                Hook.entrances(main.context(), Hook.EVENT).forEach(listeners::add);
                listeners.whenStarted(() -> Hook.warnOfIdle(main.context(), run.report(), run.warnings()));
            } else {
                main.start();
            }
            beans.subscribe(listeners);
            if (!early) {
                run.begin();
            }
            started = Optional.of(beans);
            try (SteppedRoutes unused = adds || !listeners.isEmpty() ? beans.step(run::place, listeners) : null) {
                beans.send("direct:job", job.name());
            }
            beans.tellEnding();
        } catch (Exception | Error unforeseen) {
            run.fail(unforeseen);
            return run.summarize();
        }
        run.announce();
        return run.report();
    }

    private Set<ShippedRoutes> routeFiles() {
        Set<ShippedRoutes> files = EnumSet.of(ShippedRoutes.TABLE, ShippedRoutes.CHECKPOINT, ShippedRoutes.JOB);
        job.streaming().ifPresent(any -> files.add(ShippedRoutes.STREAM));
        if (job.sink().end().connector().stages()) {
            files.add(ShippedRoutes.REPAIR);
        }
        job.http().ifPresent(any -> files.add(ShippedRoutes.WATCH));
        job.deadLetters().table().ifPresent(any -> files.add(ShippedRoutes.LETTERS));
        if (LetterTopicSteps.isWanted(job)) {
            files.add(ShippedRoutes.LETTER_TOPIC);
        }
        if (EventTopicSteps.isWanted(job)) {
            files.add(ShippedRoutes.EVENT_TOPIC);
        }
        job.notifications().ifPresent(any -> files.add(ShippedRoutes.NOTIFY));
        return files;
    }

    /** Makes {@link #run()} return soon. A cluster's other workers go on. Any thread may call it. */
    public void cancel() {
        run.cancel();
    }

    /** They reach the log and the listeners. */
    public Warnings warnings() {
        return run.warnings();
    }

    public Share share() {
        return run.share();
    }

    public boolean isMistaken() {
        return run.isMistaken();
    }

    public Progress progress() {
        return run.progress();
    }

    @Override
    public String metrics() {
        return new Metrics(job, run, meters).scrape();
    }

    @Override
    public Lookout lookout() {
        return run.lookout();
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Control control() {
        return run.control();
    }

    @Override
    public MBeanServer beans() throws JMException, Control.Unable {
        return started.orElseThrow(() -> new Control.Unable("The job is still starting. Try again."))
                .managed()
                .server();
    }
}
