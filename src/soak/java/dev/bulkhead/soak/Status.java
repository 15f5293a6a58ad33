package dev.bulkhead.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the job says of its tables over HTTP. It shows that a fault has bitten, and never that data is right. */
final class Status {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final List<Worker> workers;

    Status(List<Worker> workers) {
        this.workers = workers;
    }

    /** Each table's state by its bare name. Empty while no worker answers. */
    Map<String, String> states() {
        Map<String, String> states = new TreeMap<>();
        tables().forEach(table ->
                states.put(table.path("table").asText(), table.path("state").asText()));
        return states;
    }

    /** All that it says of one table. */
    String about(String name) {
        for (JsonNode table : tables()) {
            if (table.path("table").asText().equals(name)) {
                return table.path("state").asText() + ", lag " + table.path("lag_ms") + " ms "
                        + table.path("failure").path("message_summary").asText();
            }
        }
        return "not in the job's status";
    }

    private JsonNode tables() {
        return workers.stream()
                .flatMap(worker -> ask(worker).stream())
                .findFirst()
                .orElseGet(JSON::createArrayNode);
    }

    private Optional<JsonNode> ask(Worker worker) {
        Path file = worker.disk().outside().resolve("endpoint.json");
        try {
            // A killed process leaves the file behind, and its port may be another program's by now.
            if (Files.getLastModifiedTime(file).toInstant().isBefore(worker.born())) {
                return Optional.empty();
            }
            JsonNode endpoint = JSON.readTree(file.toFile());
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create(endpoint.path("url").asText() + "/api/status"))
                    .header("Authorization", "Bearer " + endpoint.path("token").asText())
                    .timeout(Duration.ofSeconds(5))
                    .build();
            JsonNode status = JSON.readTree(
                    client.send(request, HttpResponse.BodyHandlers.ofString()).body());
            return Optional.of(status.path("tables")).filter(tables -> !tables.isEmpty());
        } catch (IOException notNow) {
            return Optional.empty();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(stopped);
        }
    }
}
