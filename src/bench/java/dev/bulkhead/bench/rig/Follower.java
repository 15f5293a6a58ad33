package dev.bulkhead.bench.rig;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.TableState;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.regex.Pattern;

/** A process of a job while it runs. Only a streaming job answers questions. */
public final class Follower implements AutoCloseable {

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Job job;
    private final Client client;

    public Follower(Job job) throws IOException, InterruptedException {
        this.job = job;
        client = new Client(job.command());
    }

    public Client client() {
        return client;
    }

    /** A status costs the job in proportion to its tables, and so it is asked for less often if they are many. */
    public void awaitTables(TableState state, int count) {
        await(count + " tables are " + state)
                .atMost(Client.PATIENCE)
                .pollInterval(Duration.ofMillis(Math.max(50, count / 5)))
                .pollInSameThread()
                .until(() -> count(state) == count);
    }

    /** Waits until the writers have taken so many rows, whether or not readers of the sink see them yet. */
    public void awaitRows(long rows) {
        await(rows + " rows are written")
                .atMost(Client.PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .until(() -> rowsWritten() >= rows);
    }

    private long rowsWritten() throws IOException, InterruptedException {
        client.requireAlive();
        return Json.read(ask("GET", "/api/status")).get("tables").items().stream()
                .mapToLong(table -> table.get("rows_written").number())
                .sum();
    }

    /** Whether it leads a cluster whose workers are named w0 and so on, in their files. */
    boolean leads() throws IOException, InterruptedException {
        String file = Files.readString(job.folder().resolve("bench.yaml"));
        return Json.read(ask("GET", "/api/status")).get("workers").items().stream()
                .anyMatch(worker -> worker.get("role").text().equals("leader")
                        && file.contains("worker: " + worker.get("name").text()));
    }

    /** Stops all of the job's workers. */
    void stopJob() throws Exception {
        Timing unused = Client.run("stop", 0, job.command("stop"), 0);
    }

    /** Probes the tables in quarantine now. */
    public void retry() throws IOException, InterruptedException {
        ask("POST", "/api/retry");
    }

    @Override
    public void close() {
        client.close();
    }

    private long count(TableState state) throws IOException, InterruptedException {
        client.requireAlive();
        String status = Files.exists(job.endpoint()) ? ask("GET", "/api/status") : "";
        return Pattern.compile("\"state\"\\s*:\\s*\"" + state + "\"")
                .matcher(status)
                .results()
                .count();
    }

    private String ask(String method, String path) throws IOException, InterruptedException {
        Json.Tree endpoint = Json.read(Files.readString(job.endpoint()));
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(endpoint.get("url").text() + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Bearer " + endpoint.get("token").text())
                .timeout(Client.PATIENCE)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
