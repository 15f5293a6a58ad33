package dev.bulkhead.assist.provider;

import static dev.bulkhead.testing.ModelServer.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import dev.bulkhead.assist.provider.ModelException.Kind;
import dev.bulkhead.testing.ClosedPort;
import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.ModelServer.Wire;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ModelFailureTest {
    private static final Prompt PROMPT = Prompt.of("rules", "copy");

    private final List<Duration> pauses = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC | 400 | {"error": {"type": "invalid_request_error", "message": "too many tokens"}} | | REJECTED | too many tokens
            ANTHROPIC | 401 | {"error": {"type": "authentication_error"}} | | DENIED | ANTHROPIC_API_KEY
            ANTHROPIC | 402 | {"error": {"type": "billing_error"}} | | QUOTA | credit
            ANTHROPIC | 404 | {"error": {"type": "not_found_error"}} | | UNKNOWN_MODEL | BULKHEAD_MODEL
            ANTHROPIC | 413 | <html> | | PROMPT_TOO_LONG | Ask for less
            ANTHROPIC | 429 | {"error": {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}} | | QUOTA | limit
            ANTHROPIC | 200 | {"content": [], "stop_reason": "refusal"} | | REFUSED | declined
            ANTHROPIC | 200 | {"content": [], "stop_reason": "end_turn", "usage": {}} | | EMPTY | empty
            OPENAI | 400 | {"error": {"code": "context_length_exceeded"}} | | PROMPT_TOO_LONG | larger context
            OPENAI | 400 | {"error": {"code": 400, "type": "exceed_context_size_error"}} | | PROMPT_TOO_LONG | larger context
            OPENAI | 400 | {"error": {"code": "content_filter"}} | | REFUSED | declined
            OPENAI | 404 | {"error": "pull it first"} | | UNKNOWN_MODEL | pull it first
            OPENAI | 429 | {"error": {"type": "insufficient_quota", "code": null}} | | QUOTA | credit
            OPENAI | 200 | {"error": {"message": "no route"}} | | REJECTED | no route
            OPENAI | 200 | {"choices": [{"message": {"content": null, "refusal": "Not that"}, "finish_reason": "stop"}]} | | REFUSED | Not that
            OPENAI | 200 | {"choices": [{"message": {"content": null}, "finish_reason": "stop"}]} | | EMPTY | empty
            OPENAI | 200 | {"choices": [{"message": {"content": "<think>source: a"}}]} | | EMPTY | empty
            BEDROCK | 400 | {"message": "use a profile"} | ValidationException | REJECTED | use a profile
            BEDROCK | 400 | {} | ServiceQuotaExceededException:urn | QUOTA | quota
            BEDROCK | 403 | {"Message": "not for you"} | AccessDeniedException | DENIED | bedrock:InvokeModel
            BEDROCK | 404 | {} | ResourceNotFoundException | UNKNOWN_MODEL | BULKHEAD_MODEL
            """)
    void whatCannotPassIsToldAtOnce(Wire wire, int status, String body, String type, Kind kind, String words) {
        String[] headers = type == null ? new String[0] : new String[] {"x-amzn-ErrorType", type};
        try (ModelServer server = new ModelServer(wire).respond(status, body, headers)) {
            assertThat(failure(server.environment(), kind)).contains(words);
            assertThat(server.requests()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ANTHROPIC, max_tokens, CUT_OFF",
        "ANTHROPIC, model_context_window_exceeded, CUT_OFF",
        "ANTHROPIC, refusal, REFUSED",
        "OPENAI, length, CUT_OFF",
        "OPENAI, content_filter, REFUSED",
        "BEDROCK, max_tokens, CUT_OFF",
        "BEDROCK, malformed_model_output, CUT_OFF",
        "BEDROCK, guardrail_intervened, REFUSED",
        "BEDROCK, content_filtered, REFUSED"
    })
    void aFragmentIsNeverTakenForAnAnswer(Wire wire, String reason, Kind kind) {
        try (ModelServer server = new ModelServer(wire).stop("source: {url: a}", reason)) {
            assertThat(failure(server.environment(), kind)).contains(reason);
        }
    }

    @ParameterizedTest
    @EnumSource
    void blankAndMalformedAnswersAreTold(Wire wire) {
        try (ModelServer server = new ModelServer(wire)) {
            failure(server.answer(" \n").environment(), Kind.EMPTY);
            for (String body :
                    List.of("", "<html>Log in</html>", "{}", "null", "{\"content\": [", "[".repeat(50_000))) {
                failure(server.respond(200, body).environment(), Kind.MALFORMED);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEndlessAnswerIsRefused(Wire wire) {
        try (ModelServer server = new ModelServer(wire).handle(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream body = exchange.getResponseBody()) {
                while (true) {
                    body.write(new byte[1 << 16]);
                }
            }
        })) {
            assertThat(failure(server.environment(), Kind.MALFORMED)).contains("larger than 2 MB");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRateLimitIsWaitedOutForAsLongAsTheServerAsks(Wire wire) throws Exception {
        try (ModelServer server = new ModelServer(wire)
                .respond(429, "{}", "Retry-After", "7")
                .respond(529, "{}", "retry-after-ms", "250.5", "Retry-After", "1")
                .respond(503, "{}", "Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT")
                .answer("job")) {
            assertThat(model(server.environment()).answer(PROMPT)).isEqualTo("job");
            assertThat(pauses).containsExactly(Duration.ofSeconds(7), Duration.ofMillis(250), Duration.ZERO);
            assertThat(notices.get(0)).contains("limits the rate", "again in 7 s");
        }
    }

    @ParameterizedTest
    @EnumSource
    void triesAreBoundedAndTheirPausesGrow(Wire wire) {
        try (ModelServer server = new ModelServer(wire)
                .handle(HttpExchange::close)
                .respond(500, "oops", "Retry-After", "soon")
                .respond(408, "")
                .respond(529, "{}")
                .answer("too late")) {
            assertThat(failure(server.environment(), Kind.UNAVAILABLE)).contains("last of 4 tries");
            assertThat(server.requests()).hasSize(4);
            assertThat(pauses).hasSize(3).isSorted().doesNotHaveDuplicates();
        }
    }

    @Test
    void aLongPauseOrAVetoEndsTheTries() {
        try (ModelServer server = new ModelServer()
                .respond(429, "{}", "Retry-After", "3600")
                .respond(429, "{}", "Retry-After", "9".repeat(400))
                .respond(500, "{}", "x-should-retry", "false")) {
            assertThat(failure(server.environment(), Kind.RATE_LIMITED)).contains("again in 3600 s");
            failure(server.environment(), Kind.RATE_LIMITED);
            failure(server.environment(), Kind.UNAVAILABLE);
            assertThat(pauses).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTimeLimitCoversSilenceAndABodyThatStalls(Wire wire) {
        for (ModelServer stalling : List.of(new ModelServer(wire).hang(), new ModelServer(wire).handle(exchange -> {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write('{');
                    exchange.getResponseBody().flush();
                }))) {
            try (ModelServer server = stalling) {
                Map<String, String> environment = server.environment();
                environment.put("BULKHEAD_MODEL_TIMEOUT", "200ms");
                assertThat(failure(environment, Kind.TIMED_OUT)).contains("200 ms", "BULKHEAD_MODEL_TIMEOUT");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyFollowsNoRedirect(Wire wire) {
        try (ModelServer other = new ModelServer(wire).answer("job");
                ModelServer server = new ModelServer(wire).respond(307, "", "Location", other.url())) {
            assertThat(failure(server.environment(), Kind.REJECTED)).contains("redirects");
            assertThat(other.requests()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aServersWordsAreShortHarmlessAndWithoutTheKey(Wire wire) {
        String error = "{\"error\": {\"message\": \"%s\"}}";
        try (ModelServer server = new ModelServer(wire)
                .respond(401, error.formatted("wrong: " + KEY.substring(0, 8) + "***"))
                .respond(403, error.formatted("\\u001b[2J" + "x".repeat(385) + KEY + "y".repeat(9000)))) {
            for (int i = 0; i < 2; i++) {
                assertThat(failure(server.environment(), Kind.DENIED))
                        .doesNotContain(KEY.substring(0, 5), "\u001b")
                        .hasSizeLessThan(700);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptionEndsTheWaitForAnAnswer(Wire wire) {
        Thread asking = Thread.currentThread();
        try (ModelServer server = new ModelServer(wire).handle(exchange -> asking.interrupt())) {
            failure(server.environment(), Kind.INTERRUPTED);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void anInterruptionEndsAPause() {
        try (ModelServer server = new ModelServer().respond(429, "{}", "Retry-After", "60")) {
            ModelChoice choice = ModelChoice.from(
                    server.environment(), notice -> Thread.currentThread().interrupt());
            assertThat(failure(((ModelChoice.Chosen) choice).model(), PROMPT).kind())
                    .isEqualTo(Kind.INTERRUPTED);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aServerThatDoesNotRunIsNamed() {
        String address = ClosedPort.FOR_GOOD.address();
        assertThat(failure(Map.of("OPENAI_BASE_URL", "http://" + address, "BULKHEAD_MODEL", "m"), Kind.UNREACHABLE))
                .contains("Cannot connect to " + address, "OPENAI_BASE_URL");
    }

    @Test
    void anEmptyOrHugePromptIsNotSent() {
        try (ModelServer server = new ModelServer()) {
            LanguageModel model = model(server.environment());
            assertThat(failure(model, Prompt.of("rules", " ")).kind()).isEqualTo(Kind.REJECTED);
            assertThat(failure(model, Prompt.of("rules", "x".repeat(4_000_000))).kind())
                    .isEqualTo(Kind.PROMPT_TOO_LONG);
            assertThat(server.requests()).isEmpty();
        }
    }

    private String failure(Map<String, String> environment, Kind kind) {
        ModelException failure = failure(model(environment), PROMPT);
        assertThat(failure).hasNoCause().hasMessageNotContaining(KEY);
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
        return failure.getMessage();
    }

    private static ModelException failure(LanguageModel model, Prompt prompt) {
        return catchThrowableOfType(ModelException.class, () -> model.answer(prompt));
    }

    private LanguageModel model(Map<String, String> environment) {
        return new RemoteModel(new ModelVariables(environment).settings().orElseThrow(), notices::add, pauses::add);
    }
}
