package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherIT {

    @Test
    void theLauncherWorksThroughALinkInAPlainLocaleAndPassesJavaOptionsOn(@TempDir Path folder) throws Exception {
        Path link = Files.createSymbolicLink(
                folder.resolve("bulkhead"), Path.of("bin", "bulkhead").toAbsolutePath());
        TestDatabase source = PostgresServer.shared().database();
        TestDatabase sink = PostgresServer.shared().database();
        source.execute("CREATE TABLE größe AS SELECT 1 AS id");
        Files.writeString(
                folder.resolve("run.sh"),
                link + " copy " + source.url() + " " + sink.url()
                        + " --set source.user=admin --set sink.user=admin --set source.tables=[größe]");
        ProcessBuilder launch =
                new ProcessBuilder("bash", "run.sh").directory(folder.toFile()).redirectErrorStream(true);
        launch.environment()
                .putAll(Map.of("LC_ALL", "C", "JAVA_OPTS", "-XX:+UseParallelGC -XX:+PrintCommandLineFlags"));

        Process process = launch.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output)
                .contains("-XX:+UseParallelGC", "-XX:SharedArchiveFile=")
                .doesNotContain("UseSerialGC", "Building");
        assertThat(sink.rows("TABLE größe")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "status job.yaml --json"})
    void aQuestionStartsNoCamelAndJavaAddsNothingToItsAnswer(String question, @TempDir Path folder) throws Exception {
        Files.writeString(
                folder.resolve("job.yaml"), "{name: j, source: {url: 'jdbc:h2:mem:a'}, sink: {url: 'jdbc:h2:mem:b'}}");
        ProcessBuilder launch = new ProcessBuilder(
                        (Path.of("bin", "bulkhead").toAbsolutePath() + "\n" + question.replace(' ', '\n'))
                                .lines()
                                .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        launch.environment().put("JAVA_OPTS", "-Xmx512m -Xlog:class+load:file=classes.txt");

        String output = new String(launch.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(output).containsAnyOf("Usage:", "\"job\"").doesNotContain("[warning]");
        assertThat(folder.resolve("classes.txt"))
                .content()
                .contains("dev.bulkhead.cli.Main")
                .doesNotContain("org.apache.camel");
    }
}
