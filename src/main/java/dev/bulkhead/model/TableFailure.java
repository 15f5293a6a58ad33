package dev.bulkhead.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a table failed.
 *
 * @param exceptionClass the class of the root cause
 * @param partial whether some of its rows stay in the target; otherwise the target is as it was before the run
 * @param evidence what its remedy is made from
 */
public record TableFailure(
        TablePath table,
        Phase phase,
        String pluginName,
        String exceptionClass,
        String message,
        Instant firstFailureTime,
        @Nullable String sqlState,
        String hint,
        boolean partial,
        Evidence evidence) {
    /** Without evidence. */
    public TableFailure(
            TablePath table,
            Phase phase,
            String pluginName,
            String exceptionClass,
            String message,
            Instant firstFailureTime,
            @Nullable String sqlState,
            String hint,
            boolean partial) {
        this(
                table,
                phase,
                pluginName,
                exceptionClass,
                message,
                firstFailureTime,
                sqlState,
                hint,
                partial,
                Evidence.NONE);
    }

    public TableFailure showing(Evidence found) {
        return new TableFailure(
                table, phase, pluginName, exceptionClass, message, firstFailureTime, sqlState, hint, partial, found);
    }

    public TableFailure since(Instant first) {
        return new TableFailure(
                table, phase, pluginName, exceptionClass, message, first, sqlState, hint, partial, evidence);
    }

    public TableFailure withPartial(boolean newPartial) {
        return new TableFailure(
                table,
                phase,
                pluginName,
                exceptionClass,
                message,
                firstFailureTime,
                sqlState,
                hint,
                newPartial,
                evidence);
    }
}
