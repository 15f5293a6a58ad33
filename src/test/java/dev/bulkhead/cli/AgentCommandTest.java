package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.agent.ScriptedJob;
import dev.bulkhead.edge.Tls;
import dev.bulkhead.json.Json;
import dev.bulkhead.testing.Processes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentCommandTest {
    @TempDir
    Path root;

    private final ScriptedJob job = new ScriptedJob();
    private final List<Process> processes = new ArrayList<>();

    AgentCommandTest() throws IOException {}

    @AfterEach
    void stopAll() throws IOException {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        job.close();
    }

    private Path file(ScriptedJob to, String inputs) throws IOException {
        return Files.writeString(
                root.resolve("agent.yaml"),
                "name: web\njob: {port: " + to.port() + ", token: " + ScriptedJob.TOKEN + "}\nspool.dir: '"
                        + root.resolve("spool") + "'\ninputs:\n" + inputs);
    }

    /** With the launcher's collector, and the service's heap. */
    private Process start(Path file) throws IOException {
        Process process = Processes.java(
                        List.of("-XX:NewSize=32m", "-Xmx64m", "-Djava.io.tmpdir=" + root),
                        Main.class,
                        "agent",
                        file.toString())
                .redirectOutput(root.resolve("log").toFile())
                .start();
        processes.add(process);
        return process;
    }

    private String end(Process process) throws Exception {
        boolean ended = process.waitFor(60, TimeUnit.SECONDS);
        String log = Files.readString(root.resolve("log"));
        assertThat(ended).as(log).isTrue();
        assertThat(process.exitValue()).as(log).isZero();
        assertThat(log).doesNotContain(ScriptedJob.TOKEN, "\tat ");
        return log;
    }

    @Test
    void aHundredInputsWithLongLinesFitInASmallHeapAndSigtermEndsThem() throws Exception {
        byte[] noise = new byte[750_000];
        new Random(3).nextBytes(noise);
        Path lines = Files.writeString(
                root.resolve("app.log"), "first\n" + Base64.getEncoder().encodeToString(noise) + "\nlast\n");
        Path file = file(
                job,
                IntStream.range(0, 100)
                        .mapToObj(at -> "- {name: i" + at + ", type: file, paths: ['" + lines + "']}\n")
                        .collect(Collectors.joining()));

        Process agent = start(file);
        await().until(() -> !agent.isAlive()
                || Invocation.of("agent", file, "--status")
                        .out()
                        .contains("300 records read since the start, 0 waiting"));

        assertThat(agent.isAlive()).as(Files.readString(root.resolve("log"))).isTrue();
        assertThat(job.lines("i99")).hasSize(3).startsWith("first").endsWith("last");
        assertThat(Invocation.of("agent", file, "--status").out())
                .contains("Agent web is running, and connected", "i7: 3 read");
        assertThat(Invocation.of("agent", file).expect(2).err()).contains("in use by another agent");

        agent.destroy();
        assertThat(end(agent)).contains("Connected to the job", "Stopped. 300 records read");
        Json.Tree status = Json.read(
                Invocation.of("agent", file, "--status", "--json").expect(1).out());
        assertThat(status.get("running").isTrue()).isFalse();
        assertThat(status.get("inputs").items()).hasSize(100);
    }

    @Test
    void itEndsOnceStandardInputIsDeliveredOverTls() throws Exception {
        String issue =
                "openssl req -x509 -nodes -subj /CN=job -addext subjectAltName=IP:127.0.0.1 -out job.crt -keyout job.key"
                        + " -newkey ec -pkeyopt ec_paramgen_curve:P-256";
        assertThat(new ProcessBuilder(issue.split(" ", -1))
                        .directory(root.toFile())
                        .start()
                        .waitFor())
                .isZero();
        Path certificate = root.resolve("job.crt");
        Tls tls = Tls.serving("certificate", certificate, "key", root.resolve("job.key"));
        try (ScriptedJob secure = new ScriptedJob(Optional.of(tls.context()))) {
            Process agent = start(file(secure, "- {name: events, type: stdin}\njob.ca_file: '" + certificate + "'\n"));
            try (OutputStream in = agent.getOutputStream()) {
                in.write("{\"n\":1}\n{\"n\":2}\n".getBytes(UTF_8));
            }

            assertThat(end(agent)).contains("2 records read since the start, 0 waiting");
            assertThat(secure.lines("events")).containsExactly("{\"n\":1}", "{\"n\":2}");
        }
    }

    @Test
    void checkingAndAskingTouchNothing() throws Exception {
        Path file = file(job, "- {name: events, type: stdin}\n");

        assertThat(Invocation.of("agent", file, "--check").expect(0).out()).contains("is valid, and has 1 input");
        assertThat(Invocation.of("agent", file, "--check", "--set", "job.host=logs.example.com")
                        .expect(0)
                        .err())
                .contains("in the clear");
        assertThat(Invocation.of("agent", file, "--set", "spool.max_size=1")
                        .expect(2)
                        .err())
                .contains("spool.max_size");
        assertThat(Invocation.of("agent", file, "--status").expect(1).err()).contains("No agent has run");
        assertThat(Invocation.of("agent", file, "--json").expect(2).err()).contains("goes with --status");
        assertThat(Invocation.of("agent", root.resolve("none.yaml")).expect(2).err())
                .contains("does not exist");
        assertThat(root.resolve("spool")).doesNotExist();
    }
}
