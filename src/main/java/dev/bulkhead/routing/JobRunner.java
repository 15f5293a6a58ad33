package dev.bulkhead.routing;

import dev.bulkhead.engine.JobRun;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.watch.Lookout;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.state.StateFolder;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.management.JMException;
import javax.management.MBeanServer;

/** Runs a job on Camel Main, with the routes under {@code routes/}. */
public final class JobRunner implements Watched {

    static final List<String> ROUTE_FILES =
            List.of("classpath:routes/table.yaml", "classpath:routes/checkpoint.yaml", "classpath:routes/job.yaml");

    static final String CONTEXT = "bulkhead";

    private static final String WATCH_FILE = "classpath:routes/watch.yaml";
    private static final String STREAM_FILE = "classpath:routes/stream.yaml";

    private final Job job;
    private final JobRun run;
    private volatile Optional<JobBeans> started = Optional.empty();
    private final MeterRegistry meters = new SimpleMeterRegistry();

    public JobRunner(Job job, Request request, StateFolder state, JobListener listener, FailPoints failPoints) {
        this.job = job;
        this.run = new JobRun(job, request, state, listener, failPoints, Clock.systemUTC());
    }

    /** Returns when the job has ended, however that went; a shared failure is in the report. */
    public JobReport run() {
        EmbeddedMain main = new EmbeddedMain();
        try {
            run.begin();
            main.configure().withName(CONTEXT).withRoutesIncludePattern(routeFiles());
            main.context().setApplicationContextClassLoader(job.plugins().loader());
            main.addOverrideProperty(
                    "checkpoint.interval",
                    Long.toString(job.checkpointInterval().toMillis()));
            main.addOverrideProperty(
                    "checkpoint.timeout", Long.toString(job.checkpointTimeout().toMillis()));
            job.streaming()
                    .ifPresent(spec -> main.addOverrideProperty(
                            "discovery.interval",
                            Long.toString(spec.discoveryInterval().toMillis())));
            job.notifications()
                    .ifPresent(spec -> main.addOverrideProperty(
                            "notify.interval", Long.toString(spec.interval().toMillis())));
            JobBeans beans = new JobBeans(job, run, meters, main::context, main::bind);
            main.start();
            started = Optional.of(beans);
            beans.send("direct:job", job.name());
            beans.tellEnding();
        } catch (Exception | Error unforeseen) {
            run.fail(unforeseen);
            return run.summarize();
        } finally {
            main.stop();
        }
        run.announce();
        return run.report();
    }

    private String routeFiles() {
        List<String> files = new ArrayList<>(ROUTE_FILES);
        job.streaming().ifPresent(any -> files.add(STREAM_FILE));
        job.http().ifPresent(any -> files.add(WATCH_FILE));
        job.deadLetters().table().ifPresent(any -> files.add(LetterTableSteps.ROUTE_FILE));
        job.notifications().ifPresent(any -> files.add(NoticeSteps.ROUTE_FILE));
        return String.join(",", files);
    }

    /** Makes {@link #run()} return soon. Any thread may call it. */
    public void cancel() {
        run.cancel();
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
