package dev.bulkhead.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.json.Json;
import dev.bulkhead.testing.Unchecked;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Asks an endpoint with one token. */
record Caller(String url, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Caller of(Endpoint endpoint) {
        return new Caller(endpoint.file().url(), endpoint.file().token());
    }

    Caller with(String other) {
        return new Caller(url, other);
    }

    HttpResponse<String> send(String method, String path, String body) {
        return Unchecked.get(() -> HTTP.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .header("Authorization", "Bearer " + token)
                        .header("Origin", "http://elsewhere.example")
                        .build(),
                HttpResponse.BodyHandlers.ofString(UTF_8)));
    }

    HttpResponse<String> get(String path) {
        return send("GET", path, "");
    }

    Json.Tree json(String path) {
        return Unchecked.get(() -> Json.read(get(path).body()));
    }
}
