package dev.bulkhead.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An answer. */
@SuppressWarnings("ArrayRecordComponent")
record Reply(int status, String type, byte[] body) {
    static final String JSON = "application/json";

    /** A page may use only this endpoint's files, and no other page may frame it. */
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    Reply(int status, Json.Fields fields) {
        this(status, JSON, Json.object(fields, false));
    }

    static Reply ok(Json.Fields fields) {
        return new Reply(HttpURLConnection.HTTP_OK, fields);
    }

    static Reply ok(String type, String text) {
        return new Reply(HttpURLConnection.HTTP_OK, type, text.getBytes(UTF_8));
    }

    /** A file of the jar. */
    static Reply resource(String name, String type) {
        try (InputStream in = Objects.requireNonNull(Reply.class.getResourceAsStream("/http/" + name), name)) {
            return new Reply(HttpURLConnection.HTTP_OK, type, in.readAllBytes());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    static Reply error(int status, @Nullable String message) {
        return new Reply(status, json -> json.writeStringField("error", message));
    }

    void send(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", POLICY);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
