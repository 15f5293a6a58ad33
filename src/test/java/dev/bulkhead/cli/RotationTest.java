package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.Patience;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.ProviderServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose files hold no login, on servers that ask for a password. */
class RotationTest {

    private static final String PASSWORD = "Rotated-Pw-";

    private static PostgresServer postgres;

    private final ProviderServer provider = new ProviderServer();
    private CompletableFuture<Invocation> run = new CompletableFuture<>();
    private TestDatabase source;
    private TestDatabase sink;
    private String user;

    @TempDir
    private Path folder;

    @BeforeAll
    static void startAServerThatAsksForPasswords() throws IOException {
        postgres = PostgresServer.start("password_encryption=scram-sha-256");
        Files.writeString(
                postgres.folder().resolve("data/pg_hba.conf"),
                "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        postgres.restart();
    }

    @AfterAll
    static void stopTheServer() {
        postgres.close();
    }

    @AfterEach
    void stopTheProvider() {
        provider.close();
    }

    @ParameterizedTest
    @CsvSource({"postgres, file", "postgres, http", "mariadb, file", "mariadb, http"})
    void aStreamingJobOutlivesItsPasswords(String product, String kind) throws IOException {
        boolean overHttp = kind.equals("http");
        createEnds(product);
        publish(1);
        Path job = job((overHttp ? provider.settings() : "datasources.path: " + folder.resolve("logins") + "\n") + """
                datasources.max_age: 1h
                mode: streaming
                sink.flush.interval: 10ms
                checkpoint.interval: 100ms
                """);
        start(job);
        try {
            insertAndAwait(2);
            assertThat(provider.requests()).hasSize(overHttp ? 2 : 0);

            publish(2);
            rotateAtServer(2);
            insertAndAwait(3);

            // This time the database has the new password first, and the job is refused with what the provider has.
            int asked = provider.requests().size();
            rotateAtServer(3);
            soon(() -> assertThat(provider.requests().size()).isGreaterThan(overHttp ? asked + 1 : -1));
            publish(3);
            insertAndAwait(4);

            provider.answer(503, "");
        } finally {
            Invocation.of("stop", job);
        }

        Invocation ended = run.join().expect(0);
        assertThat(ended.out() + ended.err()).doesNotContain(PASSWORD, ProviderServer.TOKEN);
        assertThat(ended.err()).contains(overHttp ? "refuses the login of the datasource" : "");
        assertThat(stateFiles()).noneMatch(text -> text.contains(PASSWORD));
        publish(3);
        Invocation.of("drop", job).expect(0);
    }

    @Test
    void aJobSaysThatItGoesOnWithoutItsProvider() throws IOException {
        createEnds("postgres");
        publish(1);
        Path job = job(provider.settings() + "datasources.max_age: 0ms\nmode: streaming\n");
        start(job);
        try {
            insertAndAwait(2);
            provider.answer(403, "");
            // This ends the job's connections, and leaves its password as it is.
            rotateAtServer(1);
            insertAndAwait(3);
        } finally {
            Invocation.of("stop", job);
        }

        assertThat(run.join().expect(0).err()).contains("The last known login is used", "answers HTTP 403");
        publish(1);
        Invocation.of("drop", job).expect(0);
    }

    @Test
    void aJobWaitsForItsProviderAndTakesEveryLoginFromIt() throws IOException {
        createEnds("postgres");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY CHECK (id <> 2))");
        source.execute("INSERT INTO t VALUES (2)");
        Path job = job(provider.settings() + """
                dead_letters: {enabled: true, table: letters}
                summary.datasource: to
                """);

        start(job);
        soon(() -> assertThat(provider.requests()).hasSizeGreaterThan(2));
        publish(1);

        assertThat(run.join().expect(0).err()).contains("cannot be resolved", "HTTP 503");
        assertThat(sink.rows("SELECT id FROM t")).containsExactly("1");
        assertThat(sink.rows("SELECT table_path FROM letters")).containsExactly("public.t");
        assertThat(sink.rows("SELECT status FROM _bulkhead_summary")).containsExactly("FINISHED");
    }

    @Test
    void theStateStoreIsADatasourceToo() throws IOException {
        createEnds("postgres");
        publish(1);
        Path job = job(provider.settings() + "state.datasource: to");
        Invocation.of("run", job).expect(0);
        rotateAtServer(2);
        publish(2);

        assertThat(Invocation.of("history", job).expect(0).out()).contains("FINISHED");
        Invocation.of("verify", job).expect(0);

        provider.answer(503, "");
        assertThat(Invocation.of("history", job).expect(1).err()).contains("state store", "HTTP 503");
        int asked = provider.requests().size();
        assertThat(Invocation.of("status", job).expect(0).out()).contains("FINISHED");
        Invocation.of("stop", job).expect(0);
        assertThat(provider.requests()).hasSize(asked);
    }

    @Test
    void aProviderThatStaysDownOrGivesAWrongPasswordFailsTheJobAndNoTable() throws IOException {
        createEnds("postgres");
        Path job = job(provider.settings());

        Invocation.of("run", job, "--set", "job.retry.times=1").expect(1);
        assertThat(folder.resolve("state/summary.json")).content().contains("the datasource from cannot be resolved");
        for (String command : List.of("check", "verify", "drop")) {
            Invocation refused = Invocation.of(command, job).expect(1);
            assertThat(refused.out() + refused.err()).contains("HTTP 503");
        }

        publish(7);
        Invocation refused = Invocation.of("run", job).expect(1);
        assertThat(refused.out() + refused.err())
                .contains("refuses the login of the datasource from")
                .doesNotContain(PASSWORD);
    }

    @Test
    void anEmbeddedDatabaseIsADatasourceThatCannotStream() throws Exception {
        TestDatabase h2 = TestDatabase.h2();
        user = "rotor";
        source = h2;
        sink = h2;
        h2.execute("CREATE USER rotor PASSWORD '" + PASSWORD + "1' ADMIN");
        publish(1);
        Path job = job(provider.settings());
        EndSpec end = JobFile.load(job, List.of(), Map.of(), Connectors.load())
                .source()
                .end();
        end.connector().connect(end.address()).close();

        h2.execute("ALTER USER rotor SET PASSWORD '" + PASSWORD + "2'");
        publish(2);

        end.connector().connect(end.address()).close();
        assertThat(provider.requests()).hasSize(2);
        Invocation refused =
                Invocation.of("run", job, "--set", "mode=streaming").expect(1);
        assertThat(refused.out() + refused.err()).contains("h2, has no log of changes");
    }

    private void createEnds(String product) {
        source = product.equals("postgres")
                ? postgres.database()
                : MariaDbServer.shared().database();
        sink = product.equals("postgres")
                ? postgres.database()
                : MariaDbServer.shared().database();
        user = "rotor_" + source.name();
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        if (isPostgres()) {
            source.execute("CREATE ROLE " + user + " LOGIN SUPERUSER");
        } else {
            accounts()
                    .forEach(account -> source.execute("CREATE USER " + account + "; GRANT ALL ON *.* TO " + account));
        }
        rotateAtServer(1);
    }

    private void rotateAtServer(int number) {
        if (isPostgres()) {
            source.execute("ALTER ROLE " + user + " PASSWORD '" + PASSWORD + number + "'");
            source.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + user + "'");
            return;
        }
        accounts()
                .forEach(account ->
                        source.execute("ALTER USER " + account + " IDENTIFIED BY '" + PASSWORD + number + "'"));
        for (String id : source.rows("SELECT id FROM information_schema.processlist WHERE user = '" + user + "'")) {
            try {
                source.execute("KILL " + id);
            } catch (IllegalStateException closedByTheJob) {
                // Which does as well.
            }
        }
    }

    private void publish(int number) throws IOException {
        String settings = source.url().matches("jdbc:(mysql|mariadb):.*") ? "?allowPublicKeyRetrieval=true" : "";
        String from = ProviderServer.login(source.url() + settings, user, PASSWORD + number);
        String to = ProviderServer.login(sink.url() + settings, user, PASSWORD + number);
        Files.writeString(folder.resolve("logins"), "from: " + from + "\nto: " + to);
        provider.handle(exchange -> ProviderServer.reply(
                exchange, 200, exchange.getRequestURI().getPath().endsWith("/from") ? from : to));
    }

    private Path job(String settings) throws IOException {
        return Files.writeString(folder.resolve(user + ".yaml"), """
                source.datasource: from
                sink.datasource: to
                state.dir: %s
                job.retry: {interval: 20ms, times: 12}
                """.formatted(folder.resolve("state")) + settings);
    }

    private void start(Path job) {
        run = CompletableFuture.supplyAsync(() -> Invocation.of("run", job), task -> new Thread(task).start());
    }

    private void insertAndAwait(int id) {
        source.execute("INSERT INTO t VALUES (" + id + ")");
        soon(() -> assertThat(sink.rows("SELECT id FROM t")).hasSize(id));
    }

    private void soon(ThrowingRunnable assertion) {
        Patience.until(
                await().pollInterval(Duration.ofMillis(25)).ignoreException(IllegalStateException.class),
                run,
                run::join,
                assertion);
    }

    private List<String> stateFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> Unchecked.get(() -> Files.readString(file, StandardCharsets.ISO_8859_1)))
                    .toList();
        }
    }

    private List<String> accounts() {
        return List.of(user + "@localhost", user + "@'127.0.0.1'");
    }

    private boolean isPostgres() {
        return source.url().startsWith("jdbc:postgresql");
    }
}
