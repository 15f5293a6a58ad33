package dev.bulkhead.camel;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Scope;
import dev.bulkhead.routing.context.Mishaps;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.TypeConversionException;
import org.apache.camel.ValidationException;

/**
 * Tells how far a failed exchange reaches, by the classes and codes of its error and that one's causes.
 *
 * @param rowErrors further classes, by their full or simple names, that blame the row
 * @param oneServer whether all tables go to one system. Behind a route, each may go to another
 */
record ExchangeFaults(List<String> rowErrors, boolean oneServer) {

    /** Wraps what an exchange has failed with, which the engine must not take for an error of its own. */
    static final class Failed extends Exception {
        private static final long serialVersionUID = 1L;

        Failed(Throwable cause) {
            super(null, cause, false, false);
        }
    }

    private static final Set<Integer> REFUSED_CONTENT = Set.of(400, 409, 413, 422);
    private static final Set<Integer> BUSY = Set.of(408, 429, 502, 503, 504);

    Diagnosis diagnose(Exception error) {
        List<Throwable> chain = ErrorChain.of(error);
        Scope found = chain.stream().anyMatch(this::isNamed)
                ? Scope.ROW
                : chain.stream()
                        .flatMap(cause -> scope(cause).stream())
                        .reduce((outer, inner) -> inner)
                        .orElse(Scope.TABLE);
        Scope scope = found == Scope.SHARED && !oneServer ? Scope.TRANSIENT : found;
        String state = chain.stream()
                .flatMap(cause ->
                        cause instanceof SQLException sql ? Stream.ofNullable(sql.getSQLState()) : Stream.empty())
                .findFirst()
                .orElse(null);
        String hint =
                switch (scope) {
                    case ROW ->
                        "Mend the row or the route that refuses it, or set such rows aside with dead_letters.enabled";
                    case TABLE -> "Mend the route or its endpoint";
                    default -> "Check that the endpoint is up, and can be reached";
                };
        return new Diagnosis(scope, false, state, Mishaps.describe(error), hint);
    }

    private boolean isNamed(Throwable error) {
        for (Class<?> type = error.getClass(); type != null && type != Failed.class; type = type.getSuperclass()) {
            if (rowErrors.contains(type.getName()) || rowErrors.contains(type.getSimpleName())) {
                return true;
            }
        }
        return false;
    }

    private static Optional<Scope> scope(Throwable error) {
        if (error instanceof WriteException failed) {
            return Optional.of(failed.isAboutRow() ? Scope.ROW : Scope.TABLE);
        } else if (error instanceof ValidationException
                || error instanceof TypeConversionException
                || error instanceof IllegalArgumentException) {
            return Optional.of(Scope.ROW);
        } else if (error instanceof ConnectException
                || error instanceof NoRouteToHostException
                || error instanceof UnknownHostException
                || error instanceof HttpConnectTimeoutException) {
            return Optional.of(Scope.SHARED);
        } else if (error instanceof SocketException
                || error instanceof SocketTimeoutException
                || error instanceof HttpTimeoutException) {
            return Optional.of(Scope.TRANSIENT);
        } else if (error instanceof SQLException sql) {
            String state = String.valueOf(sql.getSQLState());
            return Optional.ofNullable(
                    Map.of("22", Scope.ROW, "23", Scope.ROW, "40", Scope.TRANSIENT, "08", Scope.SHARED)
                            .get(state.substring(0, Math.min(2, state.length()))));
        }
        return httpStatus(error)
                .map(status -> REFUSED_CONTENT.contains(status)
                        ? Scope.ROW
                        : BUSY.contains(status) ? Scope.TRANSIENT : Scope.TABLE);
    }

    /** Each of Camel's HTTP components has an exception of its own, and none is among Bulkhead's classes. */
    private static Optional<Integer> httpStatus(Throwable error) {
        try {
            return error.getClass().getSimpleName().endsWith("HttpOperationFailedException")
                            && error.getClass().getMethod("getStatusCode").invoke(error) instanceof Integer status
                    ? Optional.of(status)
                    : Optional.empty();
        } catch (ReflectiveOperationException another) {
            return Optional.empty();
        }
    }
}
