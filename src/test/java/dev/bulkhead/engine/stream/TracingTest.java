package dev.bulkhead.engine.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bulkhead.engine.trace.RowTrace.Leg;
import dev.bulkhead.engine.trace.TraceReport;
import dev.bulkhead.engine.trace.Traces;
import dev.bulkhead.model.TableState;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.Processes;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TracingTest extends StreamCase {

    @BeforeEach
    void traceAll() {
        job.set("trace.sample_rate", "1");
    }

    @Test
    void aSlowSourceIsACopysBottleneck() throws IOException {
        copy().set("source.tables", "[{name: a, where: 'pg_sleep(0.005) IS NOT NULL'}]")
                .succeed();

        assertThat(traces().bottleneck()).isEqualTo(Leg.READ);
    }

    @Test
    void aSlowTargetIsACopysBottleneck() throws IOException {
        sink.execute("CREATE TABLE a (id int, n int, note text CHECK (pg_sleep(0.005) IS NOT NULL))");

        copy().set("source.tables", "[a]").succeed();

        assertThat(traces().bottleneck()).isEqualTo(Leg.WRITE);
        // Its hundred rows are one batch, of which the budget lets five be traced.
        assertThat(traces().rows()).hasSize(5);
    }

    @Test
    void aLogThatComesLateIsAStreamsBottleneck() throws Exception {
        followChanges();
        long sender = Long.parseLong(
                source.value("SELECT active_pid FROM pg_replication_slots WHERE database = current_database()"));
        Processes.signal("STOP", sender);
        try {
            source.execute(add("a", 201, 201, 0));
            source.execute("SELECT pg_sleep(1)");
        } finally {
            Processes.signal("CONT", sender);
        }

        assertThat(bottleneckOf(1)).isEqualTo(Leg.READ);
    }

    @Test
    void aLongFlushIntervalIsAStreamsBottleneck() throws IOException {
        job.set("sink.flush.interval", "1s").set("checkpoint.interval", "1s");
        followChanges();
        source.execute(add("a", 201, 201, 0));

        assertThat(bottleneckOf(1)).isEqualTo(Leg.QUEUE);
    }

    @Test
    void aSlowConditionIsAStreamsBottleneck() throws IOException {
        source.execute(
                "CREATE FUNCTION slow(int) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(1); RETURN true; END'");
        job.set("source.tables", "[{name: a, where: 'public.slow(n)'}]");
        followChanges();
        source.execute(add("a", 201, 201, 0));

        assertThat(bottleneckOf(1)).isEqualTo(Leg.TRANSFORM);
    }

    @Test
    void aSlowTargetIsAStreamsBottleneckAlthoughRowsQueueUpBehindIt() throws IOException {
        job.set("trace.max_per_second", "1000");
        followChanges();
        sink.execute("ALTER TABLE a ADD CHECK (pg_sleep(n) IS NOT NULL) NOT VALID");
        source.execute(add("a", 201, 201, 1));
        job.until(() -> assertThat(sink.rows(
                        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"))
                .isNotEmpty());
        source.execute(add("a", 202, 204, 0));

        assertThat(bottleneckOf(4)).isEqualTo(Leg.WRITE);
    }

    @Test
    void theFilesRotateAndHoldNoValuesAndTheReportShowsNamesAsText() throws IOException {
        source.execute("CREATE TABLE \"<b>&\" AS SELECT 'tulip' AS note FROM generate_series(1, 50)");
        TestJob copy = copy().set("source.tables", "['<b>&']")
                .set("trace.keep_files", "2")
                .set("sink.data_save_mode", "DROP_DATA");
        for (int run = 0; run < 3; run++) {
            copy.succeed();
        }
        Path last = folder().resolve("traces-000000003.jsonl");
        Files.writeString(last, "{\"resourceSp", StandardOpenOption.APPEND);

        assertThat(folder().toFile().list()).hasSize(2);
        assertThat(last)
                .content()
                .contains("source_emit", "transform_in", "sink_write_done")
                .doesNotContain("tulip");
        assertThat(traces().damagedLines()).isOne();
        assertThat(TraceReport.html("<i>", traces()))
                .contains("public.&lt;b&gt;&amp;", "Rows traced: 10")
                .doesNotContain("<b>&", "<i>");
    }

    @Test
    void aCollectorGetsTheTracesInsteadAndOneThatRefusesIsNamed() throws IOException {
        List<String> bodies = new CopyOnWriteArrayList<>();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/v1/traces", exchange -> {
            try (exchange) {
                bodies.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
                exchange.sendResponseHeaders(200, -1);
            }
        });
        collector.start();
        try {
            String url = "http://127.0.0.1:" + collector.getAddress().getPort();
            copy().set("source.tables", "[a]")
                    .text("trace.collector", url + "/v1/traces")
                    .succeed();
            assertThat(String.join("", bodies)).contains("public.a", "queue_out");
            assertThat(folder()).doesNotExist();

            job.job().text("trace.collector", url + "/elsewhere").succeed();
            assertThat(job.job().warnings()).anyMatch(warning -> warning.contains("trace.collector"));
        } finally {
            collector.stop(0);
        }
    }

    private TestJob copy() {
        return job.job().set("mode", "batch");
    }

    private void followChanges() {
        job.set("source.startup", "latest").start().await("a", TableState.STREAMING);
    }

    private Leg bottleneckOf(int rows) throws IOException {
        job.until(() -> assertThat(traces().rows()).hasSize(rows));
        return traces().bottleneck();
    }

    private Traces traces() throws IOException {
        return Traces.read(folder());
    }

    private Path folder() {
        return job.job().stateDir().resolve(StateFolder.TRACES);
    }
}
