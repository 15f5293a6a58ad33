package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.hsqldb.jdbc.JDBCDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackagedJarIT {

    @TempDir
    Path folder;

    @Test
    void aTracedCopyGetsItsReport() throws Exception {
        Files.writeString(folder.resolve("job.yaml"), """
   source.url: 'jdbc:h2:mem:shop;INIT=CREATE TABLE IF NOT EXISTS t AS VALUES 1, 2'
   sink.url: jdbc:h2:mem:copy
   """);
        assertThat(new JarProcess(folder, "trace", "report", "job.yaml").expect(1))
                .contains("trace.sample_rate");
        new JarProcess(folder, "run", "job.yaml", "--set", "trace.sample_rate=1").expect(0);

        assertThat(new JarProcess(folder, "trace", "report", "job.yaml", "--output", "page.html").expect(0))
                .contains("2 traced rows");
        assertThat(folder.resolve("page.html")).content().contains("PUBLIC.T", "P99");
    }

    @Test
    void helpVersionAndStatusLoadNoCamelClass() throws Exception {
        Files.writeString(folder.resolve("job.yaml"), "name: idle");

        for (String[] arguments : List.of(new String[] {"--help"}, new String[] {"status", "job.yaml"})) {
            assertThat(new JarProcess(folder, List.of("-verbose:class"), arguments).expect(0))
                    .contains("dev.bulkhead.cli.Cli")
                    .doesNotContain("org.apache.camel");
        }
        assertThat(new JarProcess(folder, "--version").expect(0)).matches("bulkhead \\d\\S+\\n");
    }

    @Test
    void aJobLoadsNoClientThatItDoesNotUse() throws Exception {
        Files.writeString(folder.resolve("job.yaml"), """
                source.url: "jdbc:h2:mem:shop;INIT=CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY)"
                sink.url: jdbc:h2:mem:copy
                """);

        assertThat(new JarProcess(folder, List.of("-verbose:class"), "run", "job.yaml").expect(0))
                .contains("dev.bulkhead.connector.kafka.KafkaConnector")
                .doesNotContain("org.apache.kafka", "org.apache.camel.component.kafka")
                .doesNotContain("dev.langchain4j", "bedrockruntime", "org.jline");
    }

    @ParameterizedTest
    @EnumSource
    void asksEachProviderForAFileAndItsCorrection(ModelServer.Wire wire) throws Exception {
        String file = "```yaml\nsource: {url: '${SOURCE_URL}', %s: [größe]}\nsink: {url: '${SINK_URL}'}\n```";
        try (ModelServer server =
                new ModelServer(wire).fail(529).answer(file.formatted("tablse"), file.formatted("tables"))) {
            String[] ask = {"ask", "copy one table; the password is tulip-4410", "--output", "job.yaml"};
            assertThat(new JarProcess(folder, List.of(), server.environment(), ask).expect(0))
                    .contains("Trying again")
                    .doesNotContain("tulip", ModelServer.KEY, "SLF4J");
            assertThat(server.requests())
                    .hasSize(3)
                    .noneMatch(request -> request.body().contains("tulip"));
            assertThat(server.requests().get(2).text()).contains("größe", "unknown key");
            assertThat(folder.resolve("job.yaml")).content(UTF_8).contains("tables: [größe]");
        }
    }

    @Test
    void aRunningJobShowsItsStatusRefusesASecondProcessAndStopsOnSigterm() throws Exception {
        try (Connection unused = jobWithALockedTable();
                JarProcess run = new JarProcess(folder, "run", "job.yaml")) {
            awaitStatus("DONE +1  public.größe");

            assertThat(status()).contains("job RUNNING");
            assertThat(new JarProcess(folder, "run", "job.yaml").expect(2)).contains("already running");
            run.terminate();

            assertThat(run.expect(1)).contains("job CANCELED: 1 of 2 tables");
            assertThat(folder.resolve(".bulkhead/job/summary.json"))
                    .content(UTF_8)
                    .contains("\"CANCELED\"");
        }
    }

    @Test
    void historyIsReadWhileTheJobRunsAndStopWaitsForItsEnd() throws Exception {
        try (Connection unused = jobWithALockedTable();
                JarProcess run = new JarProcess(folder, "run", "job.yaml")) {
            awaitStatus("DONE +1");
            assertThat(history()).containsPattern("RUNNING +1/2").containsPattern("DONE +1 .* public.größe");

            assertThat(new JarProcess(folder, "stop", "job.yaml").expect(0)).contains("job CANCELED: 1 of 2 tables");

            assertThat(history()).containsPattern("CANCELED +1/2");
            assertThat(run.expect(1)).contains("job CANCELED");
        }
    }

    @Test
    void aKilledJobCountsAsFailedAndCanRunAgain() throws Exception {
        try (Connection lock = jobWithALockedTable();
                JarProcess unused = new JarProcess(folder, "run", "job.yaml")) {
            awaitStatus("DONE +1");
            assertThat(lock.isValid(5)).isTrue();
        }

        assertThat(status()).contains("job FAILED", "process died");
        assertThat(history()).containsPattern("DIED +1/2");
        assertThat(new JarProcess(folder, "run", "job.yaml").expect(0)).contains("2 of 2 tables");
    }

    @Test
    void aDriverInPluginsBecomesUsable() throws Exception {
        String source = "jdbc:hsqldb:file:" + folder.resolve("old") + ";user=SA";
        try (Connection old = DriverManager.getConnection(source);
                Statement statement = old.createStatement()) {
            for (String sql : List.of("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES 1, 2", "SHUTDOWN")) {
                statement.execute(sql);
            }
        }
        String[] copy = {"copy", source, "jdbc:h2:" + folder.resolve("new")};
        assertThat(new JarProcess(folder, copy).expect(1)).contains("plugins/");

        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.copy(
                Path.of(JDBCDriver.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                plugins.resolve("hsqldb.jar"));
        assertThat(new JarProcess(folder, copy).expect(0)).contains("1 of 1 table copied; 2 rows");

        Files.writeString(plugins.resolve("broken.jar"), "no jar");
        assertThat(new JarProcess(folder, copy).expect(1))
                .contains("broken.jar")
                .doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "_absent?password=${SECRET}",
                "/too/deep?password=${SECRET}",
                "?password=${SECRET}&user=${SECRET}"
            })
    void aSecretReachesNoOutputAndNoFile(String rest) throws Exception {
        String sink = PostgresServer.shared().database().url() + rest;

        assertThat(new JarProcess(folder, "copy", "jdbc:h2:mem:empty", sink, "--set", "sink.user=admin").expect(1))
                .contains("error: ");

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .anyMatch(file -> file.endsWith("summary.json"))
                    .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("tulip"));
        }
    }

    /** Writes a job that cannot end until the returned session does. */
    private Connection jobWithALockedTable() throws IOException, SQLException {
        TestDatabase source = PostgresServer.shared().database();
        source.execute(
                "CREATE TABLE größe (id int PRIMARY KEY); INSERT INTO größe VALUES (1); CREATE TABLE held (id int)");
        Files.writeString(folder.resolve("job.yaml"), """
                checkpoint.interval: 100ms
                source: {url: '%s', user: admin}
                sink: {url: '%s', user: admin}
                """.formatted(
                        source.url(), PostgresServer.shared().database().url()));
        Connection session = source.connect();
        session.setAutoCommit(false);
        try (Statement statement = session.createStatement()) {
            statement.execute("LOCK held");
        }
        return session;
    }

    private void awaitStatus(String pattern) {
        await().atMost(Duration.ofSeconds(45))
                .untilAsserted(() -> assertThat(status()).containsPattern(pattern));
    }

    private String history() throws IOException, InterruptedException {
        return new JarProcess(folder, "history", "job.yaml").expect(0);
    }

    private String status() throws IOException, InterruptedException {
        return new JarProcess(folder, "status", "job.yaml").expect(0);
    }
}
