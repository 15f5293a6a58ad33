package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.NamedConnector;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Login;
import dev.bulkhead.testing.ProviderServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys of datasources, and the two providers that are built in. */
class ProvidersTest {

    private static final String ENDS = "source.datasource: shop\nsink.url: postgresql://db2/shop\n";

    private final ProviderServer server = new ProviderServer();

    @TempDir
    private Path folder;

    @AfterEach
    void stopTheServer() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            source.url: mysql://h/d => source.url cannot be used together with source.datasource
            source.password: x => source.password cannot be used together with
            sink.datasource: ../up => ASCII letters
            summary: {datasource: a, user: b} => summary.user is allowed only when summary.url is set
            dead_letters.datasource: a => dead_letters.table is required when
            source.tinny: true => the nearest known key is source.tiny
            datasources: {type: vault, path: x} => there is no provider vault; it is one of file, http
            datasources.token: x => belongs to the http provider
            datasources.type: HTTP => datasources.url is required
            datasources: {type: http, url: "http://h/all"} => with ${name} after its host
            datasources: {type: http, url: "http://${name}.h/"} => with ${name} after its host
            datasources: {type: http, url: "http://h/${name}", token: x, token_header: Host} => an HTTP header
            """)
    void aMistakeIsFoundWithoutTheProvider(String line, String expected) {
        assertThat(Jobs.mistakes(ENDS + line)).anyMatch(mistake -> mistake.contains(expected));
    }

    @Test
    void aFileGivesTheLoginAndSoTheConnector() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "0123\n");
        Job job = withFile("""
                other: {url: "${ABSENT}"}
                shop:
                  url: mysql://app@db1/shop
                  password: ${file:%s}
                  properties: {a: provider}
                """.formatted(secret), "source: {tiny: true, properties: {a: job, b: job}}");

        assertThat(job.source().end().address().login())
                .isEqualTo(new Login("jdbc:mysql://db1/shop", "app", "0123", Map.of("a", "provider", "b", "job")));
        assertThat(job.source().end().connector().name()).isEqualTo("mysql");
        assertThat(job.source().end().options().get(NamedConnector.TINY)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            other: mysql://h/d => `` => FATAL => has no entry shop
            {shop: "mysql://h/a", shop: "mysql://h/b"} => `` => FATAL => more than one entry
            shop: {url: "mysql://h/d", pasword: Hunter2} => `` => FATAL => line 1: unknown key pasword
            shop: {password: Hunter2} => `` => FATAL => url is required
            shop: {password: "Hunter2 => `` => FATAL => close the quote
            Hunter2 => `` => FATAL => holds no map
            `` => `` => SHARED => holds no map
            shop: jdbc:db2://u:Hunter2@h/d => `` => FATAL => no driver serves the jdbc:db2: URL of source.datasource
            shop: postgres://h/d => source.tiny: true => FATAL => source.tiny belongs to another connector
            shop: postgres://h/d => source.type: mysql => FATAL => source.type is mysql, but its datasource has
            """)
    void aWrongFileIsExplainedWithoutItsSecrets(String content, String line, Scope scope, String expected)
            throws IOException {
        EndSpec source = withFile(content, line).source().end();

        Refusal refusal = catchThrowableOfType(Refusal.class, () -> {
            source.address().login();
            source.connector().sourceOptions();
        });

        assertThat(refusal).hasMessageContaining(expected).hasMessageNotContaining("Hunter2");
        assertThat(refusal.scope()).isEqualTo(scope);
    }

    @Test
    void anAnswerMayBeWrappedAndTheTokenHaveAHeaderOfItsOwn() {
        server.handle(exchange -> ProviderServer.reply(
                exchange,
                ProviderServer.TOKEN.equals(exchange.getRequestHeaders().getFirst("X-Token")) ? 200 : 403,
                """
                {"lease": 5, "data": {"data": {"url": "postgres://h/d", "username": "app",
                 "password": "${file:/x} é", "properties": {"loginTimeout": 5}}}}"""));

        assertThat(overHttp("datasources.token_header: X-Token\ndatasources.field: data.data")
                        .login())
                .isEqualTo(new Login("jdbc:postgresql://h/d", "app", "${file:/x} é", Map.of("loginTimeout", "5")));
        assertThat(server.requests()).containsExactly("/logins/shop");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            503 => Hunter2 => SHARED => answers HTTP 503
            429 => Hunter2 => SHARED => answers HTTP 429
            403 => Hunter2 => FATAL => datasources.token
            404 => Hunter2 => FATAL => the datasource's name
            200 => Hunter2 => FATAL => is not JSON
            200 => {"password": "Hunter2"} => FATAL => has no url
            200 => {"url": "Hunter2"} => FATAL => its url must start with
            """)
    void aWrongAnswerIsExplainedAndNotQuoted(int status, String body, Scope scope, String expected) {
        server.answer(status, body);

        Refusal refusal = catchThrowableOfType(Refusal.class, overHttp("")::login);

        assertThat(refusal.getMessage() + refusal.hint()).contains(expected).doesNotContain("Hunter2");
        assertThat(refusal.scope()).isEqualTo(scope);
    }

    @Test
    void aRedirectIsNotFollowed() {
        server.handle(exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            ProviderServer.reply(exchange, 302, "");
        });

        assertThatThrownBy(overHttp("")::login).hasMessageContaining("a redirect");
        assertThat(server.requests()).containsExactly("/logins/shop");
    }

    @Test
    void anEndlessAnswerIsCutOffAndTheNextOneIsRead() {
        server.handle(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        });
        Address address = overHttp("");
        assertThatThrownBy(address::login).hasMessageContaining("limit of 1 MB");

        // The server has one thread, which is free only if the client has hung up.
        server.answer(200, ProviderServer.login("mysql://h/d", "app", "x"));
        assertThat(address.url()).isEqualTo("jdbc:mysql://h/d");
    }

    @Test
    void anAnswerThatStallsAfterItsHeadersTimesOut() {
        server.handle(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        });

        Refusal refusal = catchThrowableOfType(Refusal.class, overHttp("datasources.timeout: 200ms")::login);

        assertThat(refusal.scope()).isEqualTo(Scope.SHARED);
        assertThat(refusal.hint()).contains("datasources.");
    }

    private Job withFile(String content, String line) throws IOException {
        Path file = Files.writeString(folder.resolve("logins.yaml"), content);
        return Jobs.parse(ENDS + "datasources.path: " + file + "\n" + line);
    }

    private Address overHttp(String lines) {
        return Jobs.parse(ENDS + server.settings() + lines).source().end().address();
    }
}
