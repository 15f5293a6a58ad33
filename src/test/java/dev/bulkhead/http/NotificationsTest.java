package dev.bulkhead.http;

import static dev.bulkhead.http.Served.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.json.Json;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotificationsTest {
    private final Served served = new Served();
    private final List<Json.Tree> taken = new CopyOnWriteArrayList<>();
    private final List<String> callers = new CopyOnWriteArrayList<>();
    private volatile int answer = 204;
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                int status = answer;
                callers.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Authorization"));
                if (status == 204) {
                    taken.add(Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                }
                exchange.sendResponseHeaders(status, -1);
            }
        });
        receiver.start();
        served.job
                .text(
                        "notify.to",
                        "http://ops:tulip@127.0.0.1:" + receiver.getAddress().getPort()
                                + "/plum-7731?sig=a%2Fb&timeout=1")
                .set("notify.interval", "100ms")
                .set("multi_table.heal_interval", "200ms");
    }

    @AfterEach
    void stop() {
        served.close();
        receiver.stop(0);
    }

    @Test
    void aStormBecomesOneMessageThatIsSentUntilItIsTaken() throws IOException {
        String[] tables =
                IntStream.rangeClosed(0, 25).mapToObj(number -> "t" + number).toArray(String[]::new);
        answer = 503;
        served.start(tables);
        Stream.of(tables).skip(1).forEach(served::spoil);
        until(() -> assertThat(served.job.announced()).hasSize(25));
        int refused = callers.size();
        until(() -> assertThat(callers).hasSizeGreaterThan(refused + 1));

        answer = 204;
        until(() -> assertThat(taken).hasSize(1));
        served.mend("t1");
        until(() -> assertThat(taken).hasSize(2));
        served.stop();

        assertThat(taken.get(0).get("failed_count").number()).isEqualTo(25);
        assertThat(taken.get(0).get("failed").items()).hasSize(20);
        assertThat(taken.get(0).get("text").text())
                .contains("public.t1 and 24 more failed")
                .doesNotContain("<b>");
        assertThat(taken.get(1).get("healed").texts()).containsExactly("public.t1");
        assertThat(taken)
                .hasSize(3)
                .last()
                .satisfies(last -> assertThat(
                                last.get("finished").get("failed_tables").number())
                        .isEqualTo(24));
        assertThat(callers).containsOnly("/plum-7731?sig=a%2Fb&timeout=1 Basic b3BzOnR1bGlw");
        assertThat(served.job.warnings())
                .filteredOn(warning -> warning.contains("notify.to"))
                .singleElement()
                .asString()
                .contains("HTTP 503")
                .doesNotContain("plum");
    }

    @Test
    void aThresholdIsToldOnceOnTheWayUpAndOnceOnTheWayDown() throws IOException {
        served.job.set("notify.backlog", "1kB");
        served.start("a", "b");
        served.spoil("a");
        served.source.execute("INSERT INTO a SELECT generate_series(12, 500)");
        until(() -> assertThat(crossings()).containsExactly("backlog_bytes true"));

        served.mend("a");

        until(() -> assertThat(crossings()).containsExactly("backlog_bytes true", "backlog_bytes false"));
    }

    @Test
    void aReceiverThatHangsHoldsUpNoTableNorTheEnd() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            served.job.text("notify.to", "http://127.0.0.1:" + mute.getLocalPort());
            served.start("a", "b");
            served.spoil("a");
            try (Socket unused = mute.accept()) {
                served.mend("a");

                until(() ->
                        assertThat(served.sink.value("SELECT count(*) FROM a")).isEqualTo("11"));
                assertThat(served.stop().error()).isNull();
                assertThat(served.job.warnings()).anyMatch(warning -> warning.contains("has not taken the news"));
            }
        }
    }

    @Test
    void aBatchJobTellsItsEndToAnyCamelEndpoint(@TempDir Path folder) throws IOException {
        TestDatabase source = TestDatabase.h2();
        source.execute("CREATE TABLE t (id int PRIMARY KEY) AS VALUES 1, 2");

        TestJob.between(source, TestDatabase.h2())
                .text("notify.to", "file:" + folder + "?fileName=news&fileExist=Append")
                .succeed();

        Json.Tree finished = Json.read(Files.readString(folder.resolve("news"))).get("finished");
        assertThat(finished.get("status").text()).isEqualTo("FINISHED");
        assertThat(finished.get("rows_written").number()).isEqualTo(2);
    }

    @Test
    void aReceiverThatCannotWorkIsRefusedWithoutBeingShown() {
        Map.of(
                        "pigeon:plum",
                        "Camel component pigeon",
                        "https://host/plum|",
                        "not a valid URL",
                        "plum",
                        "a webhook's URL")
                .forEach((to, message) -> assertThatThrownBy(
                                () -> served.job.text("notify.to", to).job())
                        .cause()
                        .isInstanceOfSatisfying(
                                InvalidJobException.class,
                                invalid -> assertThat(invalid.mistakes().toString())
                                        .contains(message)
                                        .doesNotContain("plum")));
    }

    private List<String> crossings() {
        return taken.stream()
                .flatMap(notice -> notice.get("thresholds").items().stream())
                .map(crossing -> crossing.get("measure").text() + " "
                        + crossing.get("above").text())
                .toList();
    }
}
