package dev.bulkhead.routing;

import dev.bulkhead.job.Job;
import dev.bulkhead.state.StateFolder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;

/** Leaves a run's counters in {@code metrics.prom}: a batch job is gone before anyone could scrape it. */
final class MetricsFile {

    private MetricsFile() {}

    static void write(MeterRegistry meters, Job job) throws IOException {
        StringBuilder text = new StringBuilder();
        List<Counter> counters = meters.getMeters().stream()
                .filter(Counter.class::isInstance)
                .map(Counter.class::cast)
                .sorted(Comparator.comparing(counter -> counter.getId().getName()))
                .toList();
        for (Counter counter : counters) {
            String name = counter.getId().getName().replace('.', '_') + "_total";
            text.append("# TYPE ").append(name).append(" counter\n");
            text.append(name).append(' ').append((long) counter.count()).append('\n');
        }
        Path draft = Files.writeString(job.stateDir().resolve(StateFolder.METRICS + ".next"), text);
        Files.move(draft, job.stateDir().resolve(StateFolder.METRICS), StandardCopyOption.ATOMIC_MOVE);
    }
}
