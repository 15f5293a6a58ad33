package dev.bulkhead.cli.output;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.option.Mistake;
import java.time.Duration;
import java.util.List;

/** Everything that a command tells about a job. Any thread may call it. */
public interface Log extends JobListener {

    /** How often a log that is kept, rather than watched, gets the job's pace. */
    Duration KEPT_PACE_INTERVAL = Duration.ofSeconds(10);

    /** The job is about to be run or checked. */
    default void begins(Job job) {
        if (!job.idleKeys().isEmpty()) {
            warn("This job's mode is " + (job.streaming().isPresent() ? "streaming" : "batch") + ", so it ignores "
                    + String.join(", ", job.idleKeys()) + ".");
        }
    }

    /** Zero for a log that is watched, and redraws one line. */
    Duration paceInterval();

    void pace(Speedometer.Pace pace);

    void flow(Flow flow, long rowsPerSecond);

    /** Tells what was kept for the end, which a streaming job cannot wait for. */
    default void flush() {}

    void note(String message);

    void error(String message);

    /** {@code source} names the job's file, or whatever else described it. */
    void mistakes(String source, List<Mistake> mistakes);

    void ended(JobReport report);

    void predicted(Job job, Prediction prediction);
}
