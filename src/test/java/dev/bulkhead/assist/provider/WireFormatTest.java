package dev.bulkhead.assist.provider;

import static dev.bulkhead.testing.ModelServer.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.ModelServer.Request;
import dev.bulkhead.testing.ModelServer.Wire;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WireFormatTest {
    private static final Prompt TALK =
            new Prompt("rules", List.of(Turn.user("copy"), Turn.model("draft"), Turn.user("mend it")));

    @Test
    void anthropicGetsMessages() throws Exception {
        try (ModelServer server = new ModelServer(Wire.ANTHROPIC).answer("a", "b")) {
            Map<String, String> environment = server.environment();
            Request request = ask(server, environment);
            assertThat(request.path()).isEqualTo("/v1/messages");
            assertThat(request.headers().get("x-api-key")).containsExactly(KEY);
            assertThat(request.headers().get("anthropic-version")).containsExactly("2023-06-01");
            assertThat(request.json().get("model").text()).isEqualTo(ModelServer.MODEL);
            assertThat(request.json().get("max_tokens").number()).isEqualTo(16_000);
            assertThat(roles(request)).containsExactly("user", "assistant", "user");

            environment.put("ANTHROPIC_BASE_URL", server.url() + "/gateway/v1/");
            assertThat(ask(server, environment).path()).isEqualTo("/gateway/v1/messages");
        }
    }

    @Test
    void openAiGetsChatCompletionsAndALocalServerNoKey() throws Exception {
        try (ModelServer server = new ModelServer(Wire.OPENAI).answer("a", "b")) {
            Map<String, String> environment = server.environment();
            Request request = ask(server, environment);
            assertThat(request.path()).isEqualTo("/v1/chat/completions");
            assertThat(request.headers().get("Authorization")).containsExactly("Bearer " + KEY);
            assertThat(request.json().get("model").text()).isEqualTo(ModelServer.MODEL);
            assertThat(request.body()).doesNotContain("tokens");
            assertThat(roles(request)).containsExactly("system", "user", "assistant", "user");

            environment.remove("OPENAI_API_KEY");
            environment.put("BULKHEAD_MODEL_MAX_TOKENS", "900");
            Request local = ask(server, environment);
            assertThat(local.headers().get("Authorization")).isNull();
            assertThat(local.json().get("max_tokens").number()).isEqualTo(900);
        }
    }

    @Test
    void bedrockGetsConverseSignedOrWithItsKey() throws Exception {
        try (ModelServer server = new ModelServer(Wire.BEDROCK).answer("a", "b")) {
            Map<String, String> environment = server.environment();
            environment.putAll(Map.of("AWS_SESSION_TOKEN", "session", "BULKHEAD_MODEL", "arn:aws:profile/eu.m-v1:0"));
            Request signed = ask(server, environment);
            assertThat(signed.path()).isEqualTo("/model/arn%3Aaws%3Aprofile%2Feu.m-v1%3A0/converse");
            assertThat(signed.headers().getFirst("Authorization"))
                    .matches("AWS4-HMAC-SHA256 Credential=STANDINKEYID/\\d{8}/eu-west-1/bedrock/aws4_request, .*");
            assertThat(signed.headers().get("X-Amz-Security-Token")).containsExactly("session");
            assertThat(roles(signed)).containsExactly("user", "assistant", "user");

            environment.putAll(Map.of("AWS_BEARER_TOKEN_BEDROCK", "bearer", "BULKHEAD_MODEL_MAX_TOKENS", "900"));
            Request keyed = ask(server, environment);
            assertThat(keyed.headers().get("Authorization")).containsExactly("Bearer bearer");
            assertThat(keyed.json().get("inferenceConfig").get("maxTokens").number())
                    .isEqualTo(900);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyTextTravelsUnchangedBothWays(Wire wire) throws Exception {
        int[] letters = "aIıİß\"\\/\n\t\u0001{}$%<>日😀 ".codePoints().toArray();
        Random random = new Random(13);
        try (ModelServer server = new ModelServer(wire)) {
            for (int i = 0; i < 5; i++) {
                int[] picked = random.ints(200, 0, letters.length)
                        .map(at -> letters[at])
                        .toArray();
                String text = "{{it}}" + new String(picked, 0, picked.length) + ".";
                assertThat(model(server.answer(text).environment()).answer(Prompt.of(text, text)))
                        .isEqualTo(text);
                assertThat(server.requests().get(i).text()).isEqualTo(text + "\n" + text);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void turnsAlternateAndNoneIsBlank(Wire wire) throws Exception {
        try (ModelServer server = new ModelServer(wire).answer("a")) {
            model(server.environment())
                    .answer(new Prompt("", List.of(Turn.user("one"), Turn.model(" "), Turn.user("two"))));
            assertThat(server.requests().get(0).turns()).containsExactly("one\n\ntwo");
            assertThat(server.requests().get(0).system()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC | {"content": [{"type": "thinking", "thinking": "hm", "signature": "s"}, {"type": "text", "text": "job"}], "stop_reason": "end_turn", "usage": {}, "new": 1}
            OPENAI | {"choices": [{"message": {"content": "job", "reasoning_content": "hm"}}]}
            OPENAI | {"choices": [{"message": {"content": "<think>hm</think> job"}, "finish_reason": "eos"}]}
            BEDROCK | {"output": {"message": {"content": [{"reasoningContent": {"reasoningText": {"text": "hm"}}}, {"text": "job"}]}}, "stopReason": "end_turn"}
            """)
    void reasoningIsLeftOutOfTheAnswer(Wire wire, String body) throws Exception {
        try (ModelServer server = new ModelServer(wire).respond(200, body)) {
            assertThat(model(server.environment()).answer(TALK)).isEqualTo("job");
        }
    }

    private static Request ask(ModelServer server, Map<String, String> environment) throws ModelException {
        model(environment).answer(TALK);
        Request request = server.requests().get(server.requests().size() - 1);
        assertThat(request.system()).isEqualTo("rules");
        assertThat(request.turns()).containsExactly("copy", "draft", "mend it");
        assertThat(request.headers().getFirst("Content-Type")).startsWith("application/json");
        assertThat(request.body()).doesNotContain(KEY, "temperature", "tool");
        return request;
    }

    private static List<String> roles(Request request) {
        return request.json().get("messages").map(message -> message.get("role").text());
    }

    private static LanguageModel model(Map<String, String> environment) {
        return ((ModelChoice.Chosen) ModelChoice.from(environment)).model();
    }
}
