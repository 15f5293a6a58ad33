package dev.bulkhead.cli.output;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableState;

/** What the process tells its caller. */
public final class ExitCode {

    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int MISTAKE = 2;
    public static final int TABLES_FAILED = 3;

    private ExitCode() {}

    public static int of(JobReport report) {
        boolean streams = report.kind() == RunKind.STREAM;
        boolean isolated = streams
                ? report.error() == null && !report.failedFast() && report.count(TableState.QUARANTINED) > 0
                : report.isFinished();
        return switch (report.status()) {
            case FINISHED -> OK;
            case FAILED -> isolated ? TABLES_FAILED : FAILED;
            case CANCELED -> streams ? OK : FAILED;
            case RUNNING -> FAILED;
        };
    }

    public static int of(Prediction prediction) {
        if (prediction.error() != null) {
            return FAILED;
        }
        return prediction.failures().isEmpty() ? OK : TABLES_FAILED;
    }
}
