package dev.bulkhead.http;

import static dev.bulkhead.http.Served.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.testing.Unchecked;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JolokiaTest {
    private static final String READING = "reading-token-7731";
    private static final String CONTEXT = "org.apache.camel:context=bulkhead,type=context,name=\"bulkhead\"";
    private static final String ROUTE = "org.apache.camel:context=bulkhead,type=routes,name=\"table-public.a\"";

    private final Served served = new Served();
    private Caller caller;

    @BeforeEach
    void start() throws IOException {
        served.job.text("http.read_token", READING);
        caller = served.start("a", "\"<b>,*=&{{x}}\"");
    }

    @AfterEach
    void stop() {
        served.close();
    }

    @ParameterizedTest
    @CsvSource({"suspend(), Suspended, resume()", "stop, Stopped, start"})
    void whatIsDoneToARouteIsDoneToItsTable(String halt, String state, String goOn) {
        exec(ROUTE, halt);
        served.source.execute("DELETE FROM a");

        until(() -> assertThat(route().get("BacklogBytes").number()).isPositive());
        assertThat(route().get("State").text()).isEqualTo(state);
        assertThat(route().get("TableState").text()).isEqualTo("PAUSED");
        assertThat(served.sink.value("SELECT count(*) FROM a")).isEqualTo("10");
        exec(ROUTE, goOn);
        until(() -> assertThat(served.sink.value("SELECT count(*) FROM a")).isEqualTo("0"));
        assertThat(route().get("State").text()).isEqualTo("Started");
    }

    @Test
    void aRouteCountsItsExchangesAndShowsItsFailure() throws Exception {
        served.spoil("a");

        until(() -> assertThat(route().get("Failure").text()).contains("picky"));
        until(() -> assertThat(route().get("ExchangesFailed").number()).isPositive());
        assertThat(route().get("ExchangesCompleted").number()).isPositive();
        byte[] xml = exec(CONTEXT, "dumpRoutesAsXml()").get("value").text().getBytes(UTF_8);
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(xml))
                        .getElementsByTagName("circuitBreaker")
                        .getLength())
                .isEqualTo(2);
    }

    @Test
    void onlyTheJobsOwnBeansAreThereAndOnlyAFullTokenSteersThem() throws IOException {
        assertThat(caller.json("/jolokia/search/*:*").get("value").texts())
                .hasSize(3)
                .allMatch(name -> name.startsWith("org.apache.camel:"));
        assertThat(caller.json("/jolokia/list").get("value").fields()).containsOnlyKeys("org.apache.camel");
        assertThat(caller.json("/jolokia/read/java.lang:type=Runtime").find("value"))
                .isEmpty();
        assertThat(exec("java.lang:type=Memory", "gc").get("status").number()).isIn(403L, 404L);
        assertThat(caller.send("POST", "/jolokia", "{").statusCode()).isEqualTo(400);

        caller = caller.with(READING);
        assertThat(exec(ROUTE, "suspend()").get("status").number()).isEqualTo(403);
        assertThat(route().get("State").text()).isEqualTo("Started");
    }

    @Test
    void theTokenIsAPasswordForJolokiaAlone() throws IOException {
        assertThat(withPassword("/jolokia/version", READING)).isEqualTo(200);
        assertThat(withPassword("/jolokia/version", "wrong")).isEqualTo(401);
        assertThat(withPassword("/api/status", READING)).isEqualTo(401);
    }

    private int withPassword(String path, String password) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(caller.url() + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setRequestProperty(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(("any:" + password).getBytes(UTF_8)));
        return request.getResponseCode();
    }

    private Json.Tree route() {
        return ask("read", ROUTE, json -> {}).get("value");
    }

    private Json.Tree exec(String bean, String operation) {
        return ask("exec", bean, json -> json.writeStringField("operation", operation));
    }

    private Json.Tree ask(String type, String bean, Json.Fields more) {
        String request = Json.line(json -> {
            json.writeStringField("type", type);
            json.writeStringField("mbean", bean);
            more.writeTo(json);
        });
        return Unchecked.get(
                () -> Json.read(caller.send("POST", "/jolokia/", request).body()));
    }
}
