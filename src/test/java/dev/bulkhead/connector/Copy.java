package dev.bulkhead.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.TestJob;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A finished job between two sites. */
record Copy(JobReport report, List<String> warnings) {

    /** @param settings lines of a job file, with dotted keys */
    static TestJob job(Site source, Site sink, String... settings) {
        TestJob job = TestJob.between(source.database(), sink.database());
        Stream.of(settings).flatMap(Pattern.compile("\n(?=\\S)")::splitAsStream).forEach(setting -> {
            String[] parts = setting.split(":", 2);
            job.set(parts[0], parts[1]);
        });
        return job;
    }

    static Copy of(Site source, Site sink, String... settings) {
        TestJob job = job(source, sink, settings);
        JobReport report = job.run();
        assertThat(report.error()).isNull();
        assertThat(report.tables())
                .filteredOn(table -> table.failure() == null)
                .allMatch(table -> table.state() == TableState.DONE);
        return new Copy(report, job.warnings());
    }

    void succeeded() {
        assertThat(report.failures()).isEmpty();
    }

    /** The phases in which tables failed, by their bare names. */
    Map<String, Phase> failed() {
        return report.failures().stream()
                .collect(Collectors.toMap(failure -> failure.table().table(), TableFailure::phase));
    }

    /** Why the table failed; empty if it did not. */
    String message(String table) {
        return report.failures().stream()
                .filter(failure -> failure.table().table().equals(table))
                .map(TableFailure::message)
                .collect(joining());
    }
}
