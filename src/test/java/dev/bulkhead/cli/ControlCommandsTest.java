package dev.bulkhead.cli;

import static dev.bulkhead.http.FakeControl.streaming;
import static dev.bulkhead.http.FakeControl.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.http.FakeControl;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.EndpointFile;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ControlCommandsTest {
    private static final TableStatus ORDERS = streaming("public", "orders");
    private static final TableStatus BROKEN = table("public", "broken", TableState.QUARANTINED, 61_500, 3 << 20);

    @TempDir
    Path folder;

    private Path state;
    private Path job;

    @BeforeEach
    void aJobFile() throws IOException {
        state = folder.resolve("state");
        job = Files.writeString(folder.resolve("shop.yaml"), """
                state.dir: %s
                source: {url: 'jdbc:h2:mem:', password: '${NOT_AT_HAND}'}
                sink: {url: 'jdbc:h2:mem:'}
                """.formatted(state));
    }

    @Test
    void ordersReachTheTablesThatMatch() throws IOException {
        try (FakeRun run = new FakeRun(state, ORDERS, BROKEN, streaming("old", "orders"), streaming("old", "a/%"))) {
            assertThat(Invocation.of("pause", job, "public.*", "a/%").expect(0).out())
                    .contains("Paused: old.a/%, public.broken, public.orders");
            assertThat(Invocation.of("resync", job, "orders").expect(2).err()).contains("several schemas");
            run.control.defaultSchema = Optional.of("public");
            Invocation.of("resync", state, "orders").expect(0);
            assertThat(Invocation.of("resume", job, "orders", "nothing")
                            .expect(2)
                            .err())
                    .contains("nothing matches none");
            Invocation.of("resume", job).expect(2);
            Invocation.of("retry", job).expect(0);
            assertThat(run.control.orders)
                    .containsExactly(
                            "PAUSE [old.a/%, public.broken, public.orders]",
                            "RESYNC [public.orders]", "RETRY [public.broken]");
            assertThat(Invocation.of("retry", job, "orders").expect(0).out()).contains("None of these");
        }
        assertThat(Invocation.of("pause", job, "orders").expect(1).err()).contains("shop is not running");
    }

    @Test
    void anOrderWaitsForAJobThatIsStarting() throws Exception {
        try (FakeRun run = new FakeRun(state)) {
            run.control.ready = false;
            CompletableFuture<Invocation> pause =
                    CompletableFuture.supplyAsync(() -> Invocation.of("pause", job, "orders"));
            await().during(Duration.ofMillis(300)).until(() -> !pause.isDone());
            run.control.tables = List.of(ORDERS);
            pause.get().expect(0);
        }
    }

    @Test
    void statusAsksTheRunningJob() throws IOException {
        try (FakeRun unused = new FakeRun(state, ORDERS, BROKEN)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state.resolve("endpoint.json"))))
                    .isEqualTo("rw-------");
            assertThat(Invocation.of("status", job, "--json").expect(0).out())
                    .contains("\"lag_ms\":61500,\"backlog_bytes\":3145728", "\"status\":\"RUNNING\"");
            assertThat(Invocation.of("status", job).expect(0).out())
                    .containsPattern("QUARANTINED +7 +1 min 1 s +3,072 kB  public.broken")
                    .contains("shop RUNNING: 1 of 2 tables streaming, 1 in quarantine");
        }
        assertThat(state.resolve("endpoint.json")).doesNotExist();
    }

    @Test
    void anotherProgramOnThePortNeverSeesTheToken() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        HttpServer stranger = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stranger.createContext("/", exchange -> {
            heard.add(exchange.getRequestHeaders().entrySet().toString());
            exchange.sendResponseHeaders(200, -1);
        });
        stranger.start();
        try (StateFolder running = StateFolder.hold(state)) {
            running.announce(Optional.of(new EndpointFile(
                    "http://127.0.0.1:" + stranger.getAddress().getPort(), "tulip", Optional.empty())));
            assertThat(Invocation.of("pause", job, "orders").expect(1).err()).contains("another program has that port");
            assertThat(Invocation.of("status", job).expect(0).out()).contains("shop RUNNING");
            assertThat(heard).hasSize(2).noneMatch(headers -> headers.contains("tulip"));

            Files.copy(state.resolve("endpoint.json"), folder.resolve("left"));
            running.close();
            Files.move(folder.resolve("left"), state.resolve("endpoint.json"));
            assertThat(Invocation.of("pause", job, "orders").expect(1).err()).contains("not running");
            try (StateFolder unused = StateFolder.lock(state)) {
                assertThat(Invocation.of("pause", job, "orders").expect(1).err())
                        .contains("batch job");
            }
            assertThat(heard).hasSize(2);
        } finally {
            stranger.stop(0);
        }
    }

    @Test
    @Timeout(10)
    void statusDoesNotWaitForAJobThatHangs() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                StateFolder running = StateFolder.hold(state)) {
            running.announce(Optional.of(
                    new EndpointFile("http://127.0.0.1:" + mute.getLocalPort(), "tulip", Optional.empty())));
            Invocation status = Invocation.of("status", job).expect(0);
            assertThat(status.out()).contains("shop RUNNING: no tables yet");
            assertThat(status.err()).contains("does not answer");
        }
    }

    @Test
    void aCutOverSucceedsOnlyIfNothingIsLeft() throws IOException {
        assertThat(drained(JobStatus.FINISHED, null, ORDERS).expect(0).out()).contains("cut-over is complete");
        assertThat(drained(JobStatus.FAILED, null, ORDERS, BROKEN).expect(3).err())
                .contains("In quarantine: public.broken", "With a backlog: public.broken");
        assertThat(drained(JobStatus.FINISHED, null, table("s", "idle", TableState.PAUSED, 0, 0))
                        .expect(3)
                        .err())
                .contains("Paused: s.idle");
        assertThat(drained(JobStatus.FAILED, "The sink is full.", ORDERS)
                        .expect(1)
                        .err())
                .contains("The sink is full.");
        assertThat(drained(JobStatus.CANCELED, null, ORDERS).expect(1).err()).contains("before the cut-over");
    }

    @Test
    void aCutOverThatDoesNotGetThroughLeavesTheJobRunning() throws IOException {
        try (FakeRun run = new FakeRun(state, ORDERS)) {
            run.control.draining =
                    timeout -> timeout.toMinutes() == 10 ? Control.Drain.STILL_WRITTEN : Control.Drain.TIMED_OUT;
            assertThat(Invocation.of("stop", job, "--drain").expect(1).err())
                    .contains("still being written", "goes on");
            assertThat(Invocation.of("stop", job, "--drain", "--timeout=2s")
                            .expect(1)
                            .err())
                    .contains("within 2 s");
            assertThat(Invocation.of("stop", job, "--drain", "--timeout=2")
                            .expect(2)
                            .err())
                    .contains("unit");
            Invocation.of("stop", job, "--timeout=2s").expect(2);
            assertThat(run.control.canceled.getCount()).isOne();
        }
        assertThat(Invocation.of("stop", state, "--drain").expect(2).err()).contains("job file");
        assertThat(Invocation.of("stop", job, "--drain", "--set=source.password=x")
                        .expect(2)
                        .err())
                .contains("batch job");
    }

    @Test
    void aStoppedStreamIsFineUnlessATableIsInQuarantine() {
        FakeControl control = new FakeControl();
        control.tables = List.of(ORDERS);
        assertThat(ExitCode.of(control.report(JobStatus.CANCELED, null))).isZero();
        assertThat(ExitCode.of(control.report(JobStatus.FAILED, null))).isOne();
        control.tables = List.of(ORDERS, BROKEN);
        assertThat(ExitCode.of(control.report(JobStatus.FAILED, null))).isEqualTo(3);
        assertThat(ExitCode.of(control.report(JobStatus.FAILED, "The slot is lost.")))
                .isOne();
    }

    private Invocation drained(JobStatus status, @Nullable String error, TableStatus... tables) throws IOException {
        try (FakeRun run = new FakeRun(state, tables)) {
            run.endsOnDrain(status, error);
            return Invocation.of("stop", job, "--drain");
        }
    }
}
