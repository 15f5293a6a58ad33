package dev.bulkhead.cli.run;

import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Meter;
import dev.bulkhead.cli.output.Speedometer;
import dev.bulkhead.engine.event.Progress;
import java.time.Duration;
import java.util.function.Supplier;

/** Reports a batch job's pace at the log's interval. */
final class BatchMeter implements Meter {
    private final Supplier<Progress> progress;
    private final Log log;
    private final Speedometer speedometer = new Speedometer();
    private Duration due;

    BatchMeter(Supplier<Progress> progress, Log log) {
        this.progress = progress;
        this.log = log;
        this.due = log.paceInterval();
    }

    @Override
    public Duration period() {
        return Duration.ofMillis(200);
    }

    @Override
    public void read(Duration elapsed) {
        Speedometer.Pace pace = speedometer.read(elapsed, progress.get());
        if (elapsed.compareTo(due) >= 0) {
            log.pace(pace);
            due = elapsed.plus(log.paceInterval());
        }
    }
}
