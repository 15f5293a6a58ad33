package dev.bulkhead.cli.explain;

import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;

/**
 * What to type once a cause is mended.
 *
 * @param job the arguments that name the job
 * @param isCopy whether those are two URLs, which only some commands take
 */
record Sequel(String job, boolean isCopy) {
    /** For a job of which only the state is known. */
    static final Sequel UNNAMED = new Sequel("JOB", false);

    String after(Explanation explanation) {
        JobReport report = explanation.report();
        boolean streams = report.kind() == RunKind.STREAM;
        if (report.status() == JobStatus.RUNNING) {
            return streams
                    ? "The job probes its failed tables by itself, and they catch up."
                            + (isCopy ? "" : " To probe them now: bulkhead retry " + job)
                    : "Once the job has ended: " + again(true, false);
        }
        boolean renamed = explanation.findings().stream().anyMatch(finding -> finding.cause() == Cause.MISSING_TABLE);
        return again(!streams && report.isFinished() && !renamed, streams);
    }

    private String again(boolean onlyFailed, boolean streams) {
        return "bulkhead " + (isCopy ? "copy " + (streams ? "--follow " : "") : onlyFailed ? "retry " : "run ") + job;
    }

    String letters(String verb) {
        return "bulkhead dead-letters " + verb + " " + job;
    }
}
