package dev.bulkhead.http;

import static dev.bulkhead.http.Served.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatchingTest {
    private final Served served = new Served();

    @AfterEach
    void stop() {
        served.close();
    }

    @Test
    void theMetricsFollowTheJobAndHaveAllThatTheDeploymentAndTheManualName() throws IOException {
        Caller caller = served.start("a", "\"q\"\"uo\\te\"");
        served.spoil("a");

        until(() -> assertThat(caller.get("/metrics").body().lines())
                .contains(
                        "bulkhead_tables{state=\"QUARANTINED\"} 1.0",
                        "bulkhead_failures_total{phase=\"runtime_write\"} 1.0",
                        "bulkhead_rows_committed_total 20.0",
                        "bulkhead_table_state{state=\"QUARANTINED\",table=\"public.a\"} 1.0",
                        "bulkhead_table_rows{table=\"public.\\\"q\\\"\\\"uo\\\\te\\\"\"} 10.0")
                .doesNotContain(
                        "bulkhead_backlog_bytes 0.0", "bulkhead_sent_bytes_total 0.0", "bulkhead_state_entries 0.0"));
        assertThat(caller.get("/health/ready").statusCode()).isEqualTo(200);
        until(() -> {
            Set<String> exposed = names(caller.get("/metrics").body());
            assertThat(namesBesideAgents("docs/metrics.md")).isEqualTo(exposed);
            assertThat(namesBesideAgents("deploy/alerts.yaml")).isNotEmpty().isSubsetOf(exposed);
            assertThat(names(Files.readString(Path.of("deploy/dashboard.json"))))
                    .isNotEmpty()
                    .isSubsetOf(exposed);
        });
    }

    @Test
    void aStalledStateStoreBlindsNobody() throws Exception {
        TestDatabase store = PostgresServer.shared().database();
        served.job.text("state.url", store.url()).text("state.user", store.user());
        Caller caller = served.start("a");
        until(() -> store.execute("TABLE _bulkhead_state"));
        try (Connection lock = store.connect();
                Statement statement = lock.createStatement()) {
            statement.execute("BEGIN; LOCK _bulkhead_state");
            until(() -> {
                served.source.execute("UPDATE a SET note = 'again'");
                assertThat(
                                store.rows(
                                        "SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE NOT granted AND datname = current_database()"))
                        .isNotEmpty();
            });

            until(() -> assertThat(caller.get("/metrics").body())
                    .contains("bulkhead_tables{")
                    .doesNotContain("bulkhead_state_entries"));
        }
    }

    @Test
    void theTablesSeriesCanBeSwitchedOff() throws IOException {
        served.job.set("metrics.per_table", "false");

        assertThat(served.start("a").get("/metrics").body())
                .contains("bulkhead_tables{")
                .doesNotContain("public.a");
    }

    @Test
    void aTableThatWasRuledOutCannotBePaused() throws IOException {
        served.job.set("source.tables", "[a, missing]");

        assertThat(served.start("a")
                        .send("POST", "/api/tables/public.missing/pause", "")
                        .body())
                .contains("nothing to pause");
    }

    @Test
    void aSlowTargetIsNamedAsTheBottleneck() throws IOException {
        served.job.set("parallelism", "1");
        Caller caller = served.start("a", "b");
        served.sink.execute("ALTER TABLE a ADD CHECK (pg_sleep(0.1) IS NOT NULL) NOT VALID");

        served.source.execute("INSERT INTO a SELECT generate_series(11, 1000)");

        until(() -> {
            assertThat(caller.json("/api/activity").get("bottleneck").text()).isEqualTo("write");
            assertThat(caller.json("/api/tables/public.a/activity")
                            .get("bottleneck")
                            .text())
                    .isEqualTo("write");
        });
        assertThat(caller.json("/api/tables/public.b/activity").find("bottleneck"))
                .isEmpty();
        assertThat(caller.json("/api/timeline").get("moments").items()).isNotEmpty();
        assertThat(caller.get("/api/tables/public.c/activity").statusCode()).isEqualTo(404);
    }

    @Test
    void theTimelineCountsTheRowsThatArrive() throws IOException {
        Caller caller = served.start("a");

        until(() -> {
            served.source.execute("UPDATE a SET note = random()");
            assertThat(caller.json("/api/timeline").get("moments").items())
                    .anyMatch(moment ->
                            Double.parseDouble(moment.get("rows_per_second").text()) > 0);
        });
    }

    private static Set<String> names(String text) {
        return Pattern.compile("bulkhead_[a-z_]+")
                .matcher(text)
                .results()
                .map(match -> match.group())
                .collect(Collectors.toSet());
    }

    /** Only a job with agents has their series, which AgentMetricsTest holds to the same files. */
    private static Set<String> namesBesideAgents(String file) throws IOException {
        return names(Files.readString(Path.of(file)).replace("bulkhead_agent_", ""));
    }
}
