package dev.bulkhead.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Stands in for a language model's provider, on loopback. It answers by a script, and with status 400 past its end. */
public final class ModelServer implements AutoCloseable {
    public static final String KEY = "k3y-of-the-Stand-in";
    public static final String MODEL = "stand-in";

    public enum Wire {
        ANTHROPIC("""
                {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in",
                 "content": [{"type": "text", "text": %s}], "stop_reason": "%s", "stop_sequence": null,
                 "usage": {"input_tokens": 9, "output_tokens": 4}}""", "end_turn"),
        OPENAI("""
                {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "stand-in",
                 "choices": [{"index": 0, "message": {"role": "assistant", "content": %s, "refusal": null},
                              "finish_reason": "%s"}],
                 "usage": {"prompt_tokens": 9, "completion_tokens": 4, "total_tokens": 13}}""", "stop"),
        BEDROCK("""
                {"output": {"message": {"role": "assistant", "content": [{"text": %s}]}}, "stopReason": "%s",
                 "usage": {"inputTokens": 9, "outputTokens": 4, "totalTokens": 13}, "metrics": {"latencyMs": 1}}""", "end_turn");

        private final String answer;
        private final String finished;

        Wire(String answer, String finished) {
            this.answer = answer;
            this.finished = finished;
        }
    }

    /** What arrived, in any of the formats. */
    public record Request(String path, Headers headers, String body) {
        public Json.Tree json() {
            return Unchecked.get(() -> Json.read(body));
        }

        public String system() {
            return json().find("system").map(Request::text).orElseGet(() -> String.join("\n", messages(true)));
        }

        /** The text of each turn, the user's first. */
        public List<String> turns() {
            return messages(false);
        }

        /** The system text and the turns, without JSON's escapes. */
        public String text() {
            return system() + "\n" + String.join("\n", turns());
        }

        private List<String> messages(boolean ofSystem) {
            return json().get("messages").items().stream()
                    .filter(message -> message.get("role").text().equals("system") == ofSystem)
                    .map(message -> text(message.get("content")))
                    .toList();
        }

        private static String text(Json.Tree content) {
            return content.text()
                    + content.items().stream()
                            .map(part -> part.get("text").text())
                            .collect(Collectors.joining());
        }
    }

    private final Wire wire;
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    public ModelServer() {
        this(Wire.ANTHROPIC);
    }

    public ModelServer(Wire wire) {
        this.wire = wire;
        server.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            HttpHandler next = script.poll();
            requests.add(new Request(exchange.getRequestURI().getRawPath(), exchange.getRequestHeaders(), body));
            if (next == null) {
                reply(exchange, 400, "{\"message\": \"the stand-in's script has ended\"}");
            } else {
                next.handle(exchange);
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** The variables that choose this server, in a map that may be added to. */
    public Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(
                switch (wire) {
                    case ANTHROPIC -> Map.of("ANTHROPIC_API_KEY", KEY, "ANTHROPIC_BASE_URL", url());
                    case OPENAI -> Map.of("OPENAI_API_KEY", KEY, "OPENAI_BASE_URL", url() + "/v1");
                    case BEDROCK ->
                        Map.of(
                                "BULKHEAD_MODEL_PROVIDER", "bedrock",
                                "AWS_ACCESS_KEY_ID", "STANDINKEYID",
                                "AWS_SECRET_ACCESS_KEY", KEY,
                                "AWS_REGION", "eu-west-1",
                                "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", url());
                });
        variables.put("BULKHEAD_MODEL", MODEL);
        return variables;
    }

    /** Adds a whole answer to the script for each text. */
    public ModelServer answer(String... texts) {
        for (String text : texts) {
            stop(text, wire.finished);
        }
        return this;
    }

    /** Adds an answer that ends for a reason in the provider's own words, such as {@code max_tokens}. */
    public ModelServer stop(String text, String reason) {
        String field = Json.ascii(json -> json.writeStringField("", text));
        return respond(200, wire.answer.formatted(field.substring(4, field.length() - 1), reason));
    }

    /** Adds an error. Status 401 is one that is not tried again. */
    public ModelServer fail(int status) {
        return respond(status, "{}", "Retry-After", "0");
    }

    /** Adds any reply, with its headers' names and values in turn. */
    public ModelServer respond(int status, String body, String... headers) {
        return handle(exchange -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            reply(exchange, status, body);
        });
    }

    /** Adds a request that is never answered. */
    public ModelServer hang() {
        return handle(exchange -> {});
    }

    public ModelServer handle(HttpHandler handler) {
        script.add(handler);
        return this;
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        exchange.getResponseHeaders().putIfAbsent("Content-Type", List.of("application/json"));
        ProviderServer.reply(exchange, status, body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
