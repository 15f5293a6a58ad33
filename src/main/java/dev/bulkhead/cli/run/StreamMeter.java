package dev.bulkhead.cli.run;

import dev.bulkhead.cli.output.Flow;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Meter;
import dev.bulkhead.cli.output.Speedometer;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.model.JobReport;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Reports a streaming job's flow. A log that is kept gets a line when tables change their state or a copy advances, a
 * rare one while changes arrive, and none while nothing happens.
 */
final class StreamMeter implements Meter {
    private static final Duration RARELY = Duration.ofMinutes(5);

    private final Supplier<JobReport> report;
    private final Supplier<Progress> progress;
    private final Log log;
    private final Speedometer speedometer = new Speedometer();
    private Flow told = new Flow(new Flow.Census(0, 0, 0, 0, 0), 0, Duration.ZERO, 0);
    private Duration toldAt = RARELY.negated();

    StreamMeter(Supplier<JobReport> report, Supplier<Progress> progress, Log log) {
        this.report = report;
        this.progress = progress;
        this.log = log;
    }

    @Override
    public Duration period() {
        return Duration.ofSeconds(2);
    }

    @Override
    public void read(Duration elapsed) {
        log.flush();
        Flow now = Flow.of(report.get());
        long rowsPerSecond = speedometer.read(elapsed, progress.get()).rowsPerSecond();
        boolean eventful = !now.tables().equals(told.tables()) || (now.tables().copying() > 0 && rowsPerSecond > 0);
        boolean busy = now.rows() != told.rows()
                || now.backlogBytes() != told.backlogBytes()
                || now.lag().compareTo(RARELY) > 0;
        Duration quiet = elapsed.minus(toldAt);
        if (log.paceInterval().isZero()
                || (eventful && quiet.compareTo(log.paceInterval()) >= 0)
                || (busy && quiet.compareTo(RARELY) >= 0)) {
            log.flow(now, rowsPerSecond);
            told = now;
            toldAt = elapsed;
        }
    }
}
