package dev.bulkhead.assist.explain;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableStatus;
import java.util.List;

/**
 * Why a job's tables have failed, and what to do.
 *
 * @param findings the largest first
 * @param sharedRemedies for the report's error, to apply at the sink
 * @param lettered the tables that have dead letters
 * @param notes what limits it, such as a server that could not be asked
 */
public record Explanation(
        JobReport report,
        List<Finding> findings,
        List<Remedy> sharedRemedies,
        List<TableStatus> lettered,
        List<String> notes) {
    public boolean isEmpty() {
        return findings.isEmpty() && report.error() == null && lettered.isEmpty();
    }
}
