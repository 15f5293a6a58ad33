package dev.bulkhead.cli;

import dev.bulkhead.engine.Prediction;
import dev.bulkhead.model.JobReport;

/** What the process tells its caller. */
final class ExitCode {

    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISTAKE = 2;
    static final int TABLES_FAILED = 3;

    private ExitCode() {}

    static int of(JobReport report) {
        return switch (report.status()) {
            case FINISHED -> OK;
            case FAILED -> report.isFinished() ? TABLES_FAILED : FAILED;
            case RUNNING, CANCELED -> FAILED;
        };
    }

    static int of(Prediction prediction) {
        if (prediction.error() != null) {
            return FAILED;
        }
        return prediction.failures().isEmpty() ? OK : TABLES_FAILED;
    }
}
