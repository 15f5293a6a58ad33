package dev.bulkhead.routing.context;

import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.ErrorChain;
import java.util.Objects;
import java.util.Optional;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.util.URISupport;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Puts what goes wrong in a user's route into words. */
public final class Mishaps {

    private static final int MAX_LETTERS = 2000;

    private Mishaps() {}

    /** What the exchange has failed with. An error that its route has handled is no failure. */
    public static Optional<Exception> failureOf(Exchange exchange) {
        boolean rolledBack = exchange.isRollbackOnly() || exchange.isRollbackOnlyLast();
        return Optional.ofNullable(exchange.getException())
                .or(() -> rolledBack ? Optional.of(new RollbackExchangeException(exchange)) : Optional.empty());
    }

    /** One line, without the secrets that Camel knows by their names. The job's own have yet to be hidden. */
    public static String describe(Throwable error) {
        String text = "";
        for (Throwable cause : ErrorChain.of(error)) {
            String words = words(cause).strip().replaceAll("\\s*\\R\\s*", " ");
            if (!text.contains(words)) {
                text += (text.isEmpty() ? "" : ": ") + words;
            }
        }
        return URISupport.sanitizeUri(
                text.isEmpty() ? ErrorChain.root(error).getClass().getSimpleName() : text);
    }

    /** The same, fit to be shown and stored. */
    public static String describe(Throwable error, Secrets secrets) {
        String text = secrets.redact(describe(error));
        return text.length() > MAX_LETTERS
                ? text.substring(0, text.offsetByCodePoints(0, MAX_LETTERS / 2)) + "…"
                : text;
    }

    /** Wrappers say nothing of their own, or quote a route's whole text. */
    private static String words(Throwable error) {
        if (error instanceof MarkedYamlEngineException yaml) {
            return yaml.getProblemMark()
                            .map(mark -> "line " + (mark.getLine() + 1) + ": ")
                            .orElse("")
                    + yaml.getProblem();
        } else if (error.getCause() == null) {
            boolean plain = error instanceof Exception && error.getMessage() != null;
            return plain ? String.valueOf(error.getMessage()) : error.toString();
        } else if (error instanceof FailedToCreateRouteException failed) {
            return "route " + failed.getRouteId();
        } else if (error instanceof FailedToStartRouteException failed) {
            return "route " + failed.getRouteId();
        }
        boolean wraps = error instanceof CamelExecutionException
                || error.getClass() == RuntimeCamelException.class
                || String.valueOf(error.getCause()).equals(error.getMessage());
        return wraps ? "" : Objects.requireNonNullElse(error.getMessage(), "");
    }
}
