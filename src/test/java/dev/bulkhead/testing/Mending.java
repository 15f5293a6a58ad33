package dev.bulkhead.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.assist.explain.Catalogs;
import dev.bulkhead.assist.explain.Explainer;
import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.explain.Finding;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Printable;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.state.StateFolder;
import java.util.List;

/** What {@code explain} says of a job's latest status, to be carried out word for word. */
public record Mending(Explanation explanation) {
    public static Mending of(TestJob job) {
        return of(job.job());
    }

    public static Mending of(Job job) {
        try (Catalogs catalogs = Catalogs.of(job)) {
            return of(job, catalogs);
        }
    }

    /** Every failure has to have a known cause, and a first remedy that destroys nothing. */
    public static Mending of(Job job, Catalogs catalogs) {
        JobReport report = Unchecked.get(() -> StateFolder.readStatus(job.stateDir(), job.name()))
                .orElseThrow(() -> new AssertionError("There is no status yet"));
        Explanation explanation = Explainer.explain(report, any -> true, catalogs);
        assertThat(explanation.findings()).allSatisfy(finding -> {
            assertThat(finding.cause()).isNotEqualTo(Cause.UNKNOWN);
            assertThat(finding.options().get(0).remedy().isDestructive()).isFalse();
        });
        return new Mending(explanation);
    }

    public List<Remedy> remedies(Cause cause) {
        assertThat(explanation.findings())
                .extracting(Finding::cause)
                .as("%s", explanation.findings())
                .contains(cause);
        return explanation.findings().stream()
                .filter(finding -> finding.cause() == cause)
                .flatMap(finding -> finding.options().stream().map(Finding.Option::remedy))
                .toList();
    }

    /** The statements of the first remedy that has one with these words. */
    public List<String> sql(Cause cause, String words) {
        List<List<String>> scripts = remedies(cause).stream().map(Remedy::sql).toList();
        return scripts.stream()
                .filter(script -> script.stream().anyMatch(sql -> sql.contains(words)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No remedy has " + words + ": " + scripts + explanation.notes()));
    }

    /** Runs them as a terminal would show them. */
    public Mending run(Cause cause, String words, TestDatabase database) {
        sql(cause, words).stream().map(Printable::of).forEach(database::execute);
        return this;
    }

    /** Gives the job the cause's first setting. */
    public Mending set(Cause cause, TestJob job) {
        String[] setting = remedies(cause).stream()
                .flatMap(remedy -> remedy.settings().stream())
                .findFirst()
                .orElseThrow()
                .split("=", 2);
        job.set(setting[0], setting[1]);
        return this;
    }

    /** For a remedy in words, which the test then follows. */
    public Mending says(Cause cause, String words) {
        assertThat(remedies(cause)).extracting(Remedy::advice).anyMatch(advice -> advice.contains(words));
        return this;
    }
}
