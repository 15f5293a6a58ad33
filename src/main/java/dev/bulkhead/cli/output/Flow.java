package dev.bulkhead.cli.output;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableState;
import java.time.Duration;

/**
 * A streaming job's tables, taken together.
 *
 * @param lag that of the streaming table that is furthest behind
 */
public record Flow(Census tables, long rows, Duration lag, long backlogBytes) {
    /** How many tables are in each state. Those that wait for their copy count as copying. */
    public record Census(long total, long streaming, long copying, long paused, long quarantined) {
        /** The tables that are not simply streaming, as words that can follow the others. */
        String exceptions() {
            return some(copying, "copying") + some(paused, "paused") + some(quarantined, "in quarantine");
        }

        private static String some(long count, String state) {
            return count == 0 ? "" : ", " + Words.number(count) + " " + state;
        }
    }

    public static Flow of(JobReport report) {
        return new Flow(
                new Census(
                        report.tables().size(),
                        report.done(),
                        report.count(TableState.PENDING) + report.count(TableState.COPYING),
                        report.count(TableState.PAUSED),
                        report.count(TableState.QUARANTINED)),
                report.rowsWritten(),
                report.lag(),
                report.backlogBytes());
    }
}
