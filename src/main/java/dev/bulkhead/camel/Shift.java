package dev.bulkhead.camel;

import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.ServedRun;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.routing.context.Mishaps;
import dev.bulkhead.routing.hook.LoggingListener;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer's job from a start of its route to the stop. It runs again for as long as something has not been delivered. */
final class Shift {

    private static final Logger LOG = LoggerFactory.getLogger("dev.bulkhead");
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Job job;
    private final JobListener listener;
    private final Thread thread;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile ServedRun run;
    private Request request = Request.RUN;

    /** It takes the state folder at once, and throws what {@link ServedRun#open} does. */
    Shift(Job job) throws IOException {
        this.job = job;
        this.listener = new LoggingListener(job.name());
        this.thread = new Thread(this::work, "bulkhead-job-" + job.name());
        this.run = ServedRun.open(job, request, listener);
    }

    void start() {
        LOG.info("{} is being consumed, with its state in {}", job.name(), job.stateDir());
        thread.start();
    }

    /** Returns when the job has ended. */
    void stop() throws InterruptedException {
        try {
            ((CamelConnector) job.sink().end().connector()).post().awaitCalm(Duration.ofSeconds(2));
        } finally {
            cancel();
        }
        thread.join();
    }

    private void work() {
        Duration pause = FIRST_PAUSE;
        try {
            for (Optional<String> trouble = attempt(false);
                    trouble.isPresent() && !isStopped();
                    trouble = attempt(true)) {
                LOG.error(
                        "{} has not delivered everything, and runs again in {}. {}",
                        job.name(),
                        Judge.spell(pause),
                        trouble.get());
                if (stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    return;
                }
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs the job, and gives the reason why it has to run again, if it has. */
    private Optional<String> attempt(boolean again) {
        try (ServedRun opened = again ? ServedRun.open(job, request, listener) : run) {
            run = opened;
            opened.onStopRequest(this::cancel);
            if (isStopped()) {
                cancel();
            }
            JobReport report = opened.runner().run();
            if (job.streaming().isEmpty() && report.isFinished()) {
                request = new Request(Request.Mode.RETRY, List.of(), Optional.of(report));
            }
            return Optional.of(Objects.requireNonNullElse(
                            report.error(),
                            "Failed tables: " + report.failures().size() + "."))
                    .filter(any -> report.status() == JobStatus.FAILED);
        } catch (IOException | RuntimeException unable) {
            return Optional.of(Mishaps.describe(unable, job.secrets()));
        }
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private void cancel() {
        stopped.countDown();
        run.runner().cancel();
    }
}
