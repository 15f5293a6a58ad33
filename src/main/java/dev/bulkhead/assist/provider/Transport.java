package dev.bulkhead.assist.provider;

import dev.bulkhead.assist.provider.ModelException.Kind;
import java.net.ConnectException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Carries every library's requests, so that the same holds for all: one limit on the time to the last byte, one on
 * size, no redirect, and an end on interruption.
 */
final class Transport {
    private static final int MAX_MEGABYTES = 2;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Set<String> SET_BY_THE_CLIENT = Set.of("host", "content-length");

    private final ModelSettings settings;
    private final HttpClient client;

    Transport(ModelSettings settings) {
        this.settings = settings;
        // Several local servers mishandle the offer to upgrade to HTTP/2.
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(CONNECT_TIMEOUT);
        settings.proxy().map(ProxySelector::of).ifPresent(builder::proxy);
        client = builder.build();
    }

    /** Returns a reply that holds a finished answer, or throws a {@link Setback}. */
    Reply post(URI url, Map<String, List<String>> headers, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach((name, values) -> {
            if (!SET_BY_THE_CLIENT.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> request.header(name, value));
            }
        });
        HttpResponse<Optional<String>> response = send(request.build());
        Reply reply = new Reply(
                response.statusCode(), response.headers(), response.body().orElseThrow(this::tooLarge));
        new Replies(settings).check(reply);
        return reply;
    }

    private HttpResponse<Optional<String>> send(HttpRequest request) {
        Future<HttpResponse<Optional<String>>> response =
                client.sendAsync(request, head -> new BoundedBody(MAX_MEGABYTES << 20));
        try {
            return response.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Setback.interrupted();
        } catch (TimeoutException e) {
            throw Setback.lasting(
                    Kind.TIMED_OUT,
                    settings.name() + " did not answer within " + RemoteModel.words(settings.timeout()) + ".",
                    "Try again, or raise " + ModelVariables.TIMEOUT + ".");
        } catch (ExecutionException e) {
            throw unreachable(e.getCause());
        } finally {
            response.cancel(true);
        }
    }

    private Setback unreachable(@Nullable Throwable cause) {
        String variable = settings.provider().urlVariable;
        String way = settings.proxy().isPresent() ? " through the proxy of HTTPS_PROXY" : "";
        if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
            return Setback.lasting(
                    Kind.UNREACHABLE,
                    "Cannot connect to " + settings.server() + way + ".",
                    "Check the network, that the server runs, and " + variable + ".");
        } else if (cause instanceof SSLException) {
            return Setback.lasting(
                    Kind.UNREACHABLE,
                    "TLS with " + settings.server() + way + " failed.",
                    "Check the scheme of " + variable + ", and that Java's trust store accepts the certificate.");
        }
        return new Setback(
                new ModelException(
                        Kind.UNREACHABLE,
                        "The connection to " + settings.server() + way + " broke.",
                        "Check the network, and try again."),
                true,
                Optional.empty());
    }

    private Setback tooLarge() {
        return Setback.lasting(
                Kind.MALFORMED,
                "The answer of " + settings.server() + " is larger than " + MAX_MEGABYTES + " MB.",
                "Check " + settings.provider().urlVariable + ", or set " + ModelVariables.MAX_TOKENS + ".");
    }
}
