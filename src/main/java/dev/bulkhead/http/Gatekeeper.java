package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.bulkhead.engine.control.Control;
import java.io.IOException;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;

/** Checks each request's token, method and size, and hands it to its route. */
record Gatekeeper(Keys keys, Api api, Clerks clerks) implements HttpHandler {
    /** A client sends this header to learn from {@link #PROOF} that it has reached the job, before it shows the token. */
    static final String CHALLENGE = "Bulkhead-Challenge";

    static final String PROOF = "Bulkhead-Proof";

    private static final int MAX_MEGABYTES = 1;
    private static final String BASIC = "Basic ";

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String challenge = exchange.getRequestHeaders().getFirst(CHALLENGE);
            if (challenge != null) {
                exchange.getResponseHeaders().set(PROOF, keys.own().proof(challenge));
            }
            reply(exchange).send(exchange);
        }
    }

    private Reply reply(HttpExchange exchange) throws IOException {
        try {
            Keys.Right right = keys.of(authorization(exchange));
            Route route = admit(exchange, right);
            Call call = new Call(
                    exchange.getRequestURI(), exchange.getRequestMethod().equals("POST") ? body(exchange) : "", right);
            return clerks.untimed(() -> answer(route, call));
        } catch (Rejection rejection) {
            return Reply.error(rejection.status(), rejection.getMessage());
        }
    }

    /** Hawtio knows only passwords. The job never asks for one, so no browser keeps it for another site's page to use. */
    private static String authorization(HttpExchange exchange) {
        String header = Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
        if (!header.startsWith(BASIC)
                || !JolokiaApi.serves(String.valueOf(exchange.getRequestURI().getPath()))) {
            return header;
        }
        try {
            String login = new String(
                    Base64.getDecoder().decode(header.substring(BASIC.length()).strip()), UTF_8);
            return new Token(login.substring(login.indexOf(':') + 1)).header();
        } catch (IllegalArgumentException malformed) {
            return "";
        }
    }

    private Route admit(HttpExchange exchange, Keys.Right right) throws Rejection {
        Optional<Route> found =
                Optional.ofNullable(exchange.getRequestURI().getPath()).flatMap(api::route);
        if (right == Keys.Right.NONE
                && found.filter(route -> route.needed() == Keys.Right.NONE).isEmpty()) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            throw new Rejection(
                    HTTP_UNAUTHORIZED, "Send the token of the job's endpoint.json as Authorization: Bearer TOKEN.");
        }
        Route route = found.orElseThrow(() -> new Rejection(HTTP_NOT_FOUND, "There is no such path."));
        if (!route.takes(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", String.join(", ", route.methods()));
            throw new Rejection(HTTP_BAD_METHOD, "This path takes " + String.join(" or ", route.methods()) + ".");
        }
        if (right.compareTo(route.needed()) < 0) {
            throw new Rejection(
                    HTTP_FORBIDDEN, "This token can only look. Use the one of endpoint.json, or http.token.");
        }
        return route;
    }

    private static String body(HttpExchange exchange) throws IOException, Rejection {
        byte[] bytes = exchange.getRequestBody().readNBytes((MAX_MEGABYTES << 20) + 1);
        if (bytes.length > MAX_MEGABYTES << 20) {
            throw new Rejection(
                    HTTP_ENTITY_TOO_LARGE, "A request may hold " + MAX_MEGABYTES + " MB. Name many tables by a glob.");
        }
        return new String(bytes, UTF_8);
    }

    private static Reply answer(Route route, Call call) {
        try {
            return route.action().answer(call);
        } catch (Rejection rejection) {
            return Reply.error(rejection.status(), rejection.getMessage());
        } catch (Control.Unable unable) {
            return Reply.error(HTTP_CONFLICT, unable.getMessage());
        } catch (InterruptedException e) {
            return Reply.error(HTTP_UNAVAILABLE, "The job is ending.");
        } catch (RuntimeException unforeseen) {
            // Its message has not been cleared of secrets.
            return Reply.error(
                    HTTP_INTERNAL_ERROR,
                    "The job failed to answer: " + unforeseen.getClass().getName());
        }
    }
}
