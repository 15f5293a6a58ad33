package dev.bulkhead.routing.report;

import dev.bulkhead.job.WebAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A URL that takes JSON. It is sent as it stands, where a Camel endpoint would take its query for options. */
final class Webhook {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The receiver has answered, but not with success. */
    static final class Declined extends IOException {
        private static final long serialVersionUID = 1L;

        Declined(int status) {
            super("HTTP " + status);
        }
    }

    private final URI url;
    private @Nullable HttpClient client;

    Webhook(URI url) {
        this.url = url;
    }

    synchronized void post(String json) throws IOException, InterruptedException {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(PATIENCE)
                    .build();
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        WebAddress.login(url).ifPresent(login -> request.header("Authorization", login));
        // The timeout ends with the headers, so the body is not waited for.
        HttpResponse<InputStream> answer = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        answer.body().close();
        if (answer.statusCode() / 100 != 2) {
            throw new Declined(answer.statusCode());
        }
    }
}
