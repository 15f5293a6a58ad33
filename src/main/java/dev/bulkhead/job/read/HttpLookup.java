package dev.bulkhead.job.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.WebAddress;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Login;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks a web service for datasources. No message quotes its answer, or more of its URL than the host. */
final class HttpLookup implements DatasourceProvider.Lookup {

    private static final int MAX_BYTES = 1 << 20;
    private static final String FORM = "It has to answer {\"url\": ..., \"user\": ..., \"password\": ...};"
            + " check datasources.url and datasources.field";

    private final Options options;
    private final String service;
    private @Nullable HttpClient client;

    HttpLookup(Options options) {
        this.options = options;
        URI url = url("name");
        service = "the provider at " + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    @Override
    public Login find(String name) throws InterruptedException {
        Json.Tree login = login(fetch(name));
        Map<String, String> properties = new HashMap<>();
        login.find("properties")
                .ifPresent(given -> given.fields().forEach((key, value) -> properties.put(key, value.text())));
        return new Login(
                text(login, "url")
                        .orElseThrow(() -> new Refusal(Scope.FATAL, "the answer of " + service + " has no url", FORM)),
                text(login, "user").or(() -> text(login, "username")).orElse(null),
                text(login, "password").orElse(null),
                properties);
    }

    private static Optional<String> text(Json.Tree object, String field) {
        return object.find(field).map(Json.Tree::text);
    }

    private Json.Tree login(String answer) {
        try {
            Optional<Json.Tree> found = Optional.of(Json.read(answer.replaceFirst("^\uFEFF", "")));
            for (String field : options.find(HttpProvider.FIELD)
                    .map(path -> path.split("\\.", -1))
                    .orElse(new String[0])) {
                found = found.flatMap(outer -> outer.find(field));
            }
            return found.orElseThrow(() -> new Refusal(
                    Scope.FATAL, "the answer of " + service + " has no " + options.get(HttpProvider.FIELD), FORM));
        } catch (IOException quotesTheAnswer) {
            throw new Refusal(Scope.FATAL, "the answer of " + service + " is not JSON", FORM);
        }
    }

    private String fetch(String name) throws InterruptedException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        CompletableFuture<?> exchange = client().sendAsync(request(name), head -> {
                    if (head.statusCode() != 200) {
                        status.complete(head.statusCode());
                    }
                    return HttpResponse.BodySubscribers.ofByteArrayConsumer(part -> {
                        if (body.size() <= MAX_BYTES) {
                            part.ifPresent(body::writeBytes);
                        }
                        if (part.isEmpty() || body.size() > MAX_BYTES) {
                            status.complete(head.statusCode());
                        }
                    });
                })
                .exceptionally(failure -> {
                    status.completeExceptionally(failure);
                    return null;
                });
        long millis = options.get(HttpProvider.TIMEOUT).toMillis();
        try {
            // The client's own timeout ends with the headers.
            requireSuccess(status.get(millis, TimeUnit.MILLISECONDS));
        } catch (TimeoutException slow) {
            throw new Refusal(
                    Scope.SHARED,
                    service + " has not answered within " + millis + " ms",
                    "Check that it is up, or raise datasources.timeout");
        } catch (ExecutionException failed) {
            Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
            // Other messages may quote what was received.
            String why = cause instanceof SSLException
                    ? cause.toString()
                    : cause.getClass().getSimpleName();
            throw new Refusal(
                    Scope.SHARED,
                    service + " cannot be reached (" + why + ")",
                    "Check that it is up, and datasources.url; for https, Java has to trust its certificate");
        } finally {
            exchange.cancel(true);
        }
        if (body.size() > MAX_BYTES) {
            throw new Refusal(Scope.FATAL, "the answer of " + service + " is larger than the limit of 1 MB", FORM);
        }
        return body.toString(UTF_8);
    }

    private void requireSuccess(int status) {
        String answered = service + " answers HTTP " + status;
        if (status >= 500 || status == 408 || status == 429) {
            throw new Refusal(Scope.SHARED, answered, "Look at the provider's log");
        } else if (status == 401 || status == 403) {
            throw new Refusal(Scope.FATAL, answered, "Check datasources.token, and what it may read");
        } else if (status / 100 == 3) {
            throw new Refusal(
                    Scope.FATAL,
                    answered + ", a redirect, which would take the token elsewhere",
                    "Set datasources.url to where it leads");
        } else if (status != 200) {
            throw new Refusal(Scope.FATAL, answered, "Check the datasource's name, and datasources.url");
        }
    }

    private HttpRequest request(String name) {
        URI url = url(name);
        HttpRequest.Builder request =
                HttpRequest.newBuilder(url).header("Accept", "application/json").header("Cache-Control", "no-cache");
        WebAddress.login(url).ifPresent(login -> request.header(HttpProvider.AUTHORIZATION, login));
        String header = options.get(HttpProvider.TOKEN_HEADER);
        options.find(HttpProvider.TOKEN)
                .ifPresent(token -> request.setHeader(
                        header, header.equalsIgnoreCase(HttpProvider.AUTHORIZATION) ? "Bearer " + token : token));
        return request.build();
    }

    /** A datasource's name holds nothing that a URL would need to have escaped. */
    private URI url(String name) {
        return URI.create(options.get(HttpProvider.URL).replace(HttpProvider.PLACEHOLDER, name));
    }

    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .connectTimeout(options.get(HttpProvider.TIMEOUT))
                    .build();
        }
        return client;
    }
}
