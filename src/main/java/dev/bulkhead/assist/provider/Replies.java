package dev.bulkhead.assist.provider;

import dev.bulkhead.assist.provider.ModelException.Kind;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Printable;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a whole answer from an error, a refusal or a fragment, by status and codes. The libraries drop the headers
 * and merge the codes that this needs, so it sees each reply before they do.
 */
final class Replies {
    private static final int QUOTED_CHARACTERS = 400;
    private static final Set<Kind> PASSING = Set.of(Kind.RATE_LIMITED, Kind.UNAVAILABLE);

    /** The errors that mean something else than their status does. */
    private static final Map<String, Kind> CODES = Map.ofEntries(
            Map.entry("enforced_spend_limit_reached", Kind.QUOTA),
            Map.entry("insufficient_quota", Kind.QUOTA),
            Map.entry("credit_balance_exhausted", Kind.QUOTA),
            Map.entry("organization_spend_limit_exceeded", Kind.QUOTA),
            Map.entry("organization_usage_limit_exceeded", Kind.QUOTA),
            Map.entry("project_spend_limit_exceeded", Kind.QUOTA),
            Map.entry("ServiceQuotaExceededException", Kind.QUOTA),
            Map.entry("context_length_exceeded", Kind.PROMPT_TOO_LONG),
            Map.entry("exceed_context_size_error", Kind.PROMPT_TOO_LONG),
            Map.entry("model_not_found", Kind.UNKNOWN_MODEL),
            Map.entry("content_filter", Kind.REFUSED),
            Map.entry("content_policy_violation", Kind.REFUSED),
            Map.entry("ModelNotReadyException", Kind.UNAVAILABLE),
            Map.entry("ModelErrorException", Kind.UNAVAILABLE));

    private final ModelSettings settings;

    Replies(ModelSettings settings) {
        this.settings = settings;
    }

    /** Throws a {@link Setback} unless the model has finished an answer. */
    void check(Reply reply) {
        if (reply.status / 100 == 3) {
            throw Setback.lasting(
                    Kind.REJECTED,
                    settings.server() + " redirects the request (status " + reply.status + "), which is not followed.",
                    "Set " + settings.provider().urlVariable + " to the final address.");
        }
        // Some gateways send status 200 before they know the outcome.
        if (reply.status / 100 != 2 || !reply.text("error", "message").isEmpty()) {
            throw error(reply);
        }
        String refusal = reply.text("choices", "message", "refusal");
        String ending =
                switch (settings.provider()) {
                    case ANTHROPIC -> reply.text("stop_reason");
                    case OPENAI -> refusal.isBlank() ? reply.text("choices", "finish_reason") : "refusal";
                    case BEDROCK -> reply.text("stopReason");
                };
        switch (ending) {
            case "refusal", "content_filter", "content_filtered", "guardrail_intervened" ->
                throw Setback.lasting(
                        Kind.REFUSED,
                        settings.name() + " declined to answer (" + ending + ")" + quoted(refusal) + ".",
                        remedy(Kind.REFUSED));
            case "max_tokens", "length" ->
                throw cutOff(
                        ending,
                        "Raise " + ModelVariables.MAX_TOKENS + " or the server's context size, or ask for less.");
            case "model_context_window_exceeded" -> throw cutOff(ending, remedy(Kind.PROMPT_TOO_LONG));
            case "pause_turn",
                    "tool_use",
                    "tool_calls",
                    "malformed_model_output",
                    "malformed_tool_use",
                    "error",
                    "abort" ->
                throw cutOff(ending, "Try again, or choose another model with " + ModelVariables.MODEL + ".");
            default -> {
                // Compatible servers have words of their own for a natural end, or none.
            }
        }
    }

    private Setback cutOff(String ending, String remedy) {
        return Setback.lasting(
                Kind.CUT_OFF,
                "The answer of " + settings.name() + " was cut off (" + ending + "), and is not used.",
                remedy);
    }

    private Setback error(Reply reply) {
        Kind kind = Stream.of(
                        reply.text("error", "details", "error_code"),
                        reply.text("error", "code"),
                        reply.text("error", "type"),
                        reply.headers.firstValue("x-amzn-ErrorType").orElse("").split(":", 2)[0])
                .flatMap(code -> Optional.ofNullable(CODES.get(code)).stream())
                .findFirst()
                .orElseGet(() -> kind(reply.status));
        // An answer to a wrong key may quote a part of it, which no search for the whole would find.
        String words = reply.status == 401
                ? ""
                : Stream.of(
                                reply.text("error", "message"),
                                reply.text("message"),
                                reply.text("Message"),
                                reply.text("error"))
                        .filter(text -> !text.isBlank())
                        .findFirst()
                        .orElse("");
        String problem =
                settings.server() + " " + happening(kind) + " (status " + reply.status + ")" + quoted(words) + ".";
        boolean mayPass = PASSING.contains(kind)
                && !reply.headers.allValues("x-should-retry").contains("false");
        return new Setback(new ModelException(kind, problem, remedy(kind)), mayPass, reply.retryAfter(Instant.now()));
    }

    private static Kind kind(int status) {
        return switch (status) {
            case 401, 403 -> Kind.DENIED;
            case 402 -> Kind.QUOTA;
            case 404 -> Kind.UNKNOWN_MODEL;
            case 408, 409 -> Kind.UNAVAILABLE;
            case 413 -> Kind.PROMPT_TOO_LONG;
            case 429 -> Kind.RATE_LIMITED;
            default -> status >= 500 ? Kind.UNAVAILABLE : Kind.REJECTED;
        };
    }

    private String happening(Kind kind) {
        return switch (kind) {
            case DENIED -> "denied access";
            case QUOTA -> "says that the account's credit or quota is used up";
            case UNKNOWN_MODEL -> "knows no model " + settings.model() + ", or not this path";
            case PROMPT_TOO_LONG -> "finds the prompt too long";
            case RATE_LIMITED -> "limits the rate of requests";
            case UNAVAILABLE -> "is overloaded or has failed";
            case REFUSED -> "declined to answer";
            default -> "rejected the request";
        };
    }

    private String remedy(Kind kind) {
        Provider provider = settings.provider();
        return switch (kind) {
            case DENIED ->
                settings.login() instanceof Login.AwsKeys || settings.login() instanceof Login.AwsDefault
                        ? "Check that the AWS credentials are current, and have bedrock:InvokeModel on this model."
                        : "Set " + provider.keyVariable + " to a current key that may use this model.";
            case QUOTA -> "Add credit or raise the limit with the provider.";
            case UNKNOWN_MODEL ->
                "Check " + ModelVariables.MODEL + " and " + provider.urlVariable
                        + (provider == Provider.OPENAI ? ", which usually ends in /v1." : ".");
            case PROMPT_TOO_LONG -> "Ask for less, start a new conversation, or use a model with a larger context.";
            case RATE_LIMITED, UNAVAILABLE -> "Try again later.";
            case REFUSED -> "Word the request differently, or choose another model with " + ModelVariables.MODEL + ".";
            default -> "Check " + ModelVariables.MODEL + ", the prompt's length and the account's spending limit.";
        };
    }

    /** Keys are hidden before the text is shortened, which could leave half of one. */
    private String quoted(String words) {
        String line = new Secrets(settings.login().secrets())
                .redact(words)
                .strip()
                .lines()
                .findFirst()
                .orElse("");
        String start = line.length() > QUOTED_CHARACTERS ? line.substring(0, QUOTED_CHARACTERS) + "..." : line;
        return line.isEmpty() ? "" : ": \"" + Printable.of(start) + "\"";
    }
}
