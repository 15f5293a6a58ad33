package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.cli.CommandHost;
import dev.bulkhead.testing.DeployTools;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.Unchecked;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A reader's working folder and shell. The shell has few programs and none of this machine's variables, and its Bulkhead can
 * resolve no name but localhost.
 */
final class Desk implements AutoCloseable {

    private static final List<String> PROGRAMS = List.of("bash", "cat", "mktemp", "mkdir", "grep", "jq", "curl");

    private final Path root;
    private final Path folder;
    private final int port = DeployTools.freePort();
    private final Process host;

    Desk(Path root) throws IOException {
        this.root = root;
        folder = Files.createDirectories(root.resolve("desk"));
        Path bin = Files.createDirectories(root.resolve("bin"));
        Path java = Path.of(System.getProperty("java.home"), "bin");
        for (String program : PROGRAMS) {
            Files.createSymbolicLink(bin.resolve(program), find(program));
        }
        for (String program : List.of("javac", "jar")) {
            Files.createSymbolicLink(bin.resolve(program), java.resolve(program));
        }
        Files.copy(Path.of("src/test/resources/manual/bulkhead"), bin.resolve("bulkhead"))
                .toFile()
                .setExecutable(true);
        ProcessBuilder builder = new ProcessBuilder(
                        java.resolve("java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx384m",
                        "-Djdk.net.hosts.file=" + Files.writeString(root.resolve("hosts"), "127.0.0.1 localhost\n"),
                        "-Duser.home=" + folder,
                        "-cp",
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .map(entry -> new File(entry).getAbsolutePath())
                                .collect(Collectors.joining(File.pathSeparator)),
                        CommandHost.class.getName(),
                        String.valueOf(port))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("host.log").toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY,
                        "AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY,
                        "AWS_EC2_METADATA_DISABLED", "true"));
        host = builder.start();
        await().until(() ->
                !host.isAlive() || Files.readString(root.resolve("host.log")).contains("ready"));
        assertThat(host.isAlive())
                .as(Files.readString(root.resolve("host.log")))
                .isTrue();
    }

    Path folder() {
        return folder;
    }

    /** Leaves what a clone has that examples refer to. */
    void clear() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            all.skip(1)
                    .sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
        for (Path file : Page.filesIn("config", "examples")) {
            write(file.toString(), Files.readString(file));
        }
        Files.createSymbolicLink(folder.resolve("bin"), root.resolve("bin"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("target")).resolve("bulkhead.jar"),
                Path.of("target/classes").toAbsolutePath());
        write(".variables", "");
        write(".curlrc", "fail\nsilent\nshow-error\n");
        Files.createDirectory(folder.resolve(".calls"));
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    /** The variables that a command sets hold for the later ones. */
    Process start(String command, Map<String, String> variables) throws IOException {
        String script = "set -a -o pipefail; . ./.variables\n" + command
                + "\ncode=$?; ((code)) || [[ $KEEP != yes ]] || export -p | grep -v ' KEEP=' >.variables; exit $code";
        ProcessBuilder builder = new ProcessBuilder("bash", "--norc", "-c", script)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve(".output").toFile()));
        builder.environment().clear();
        builder.environment().putAll(variables);
        builder.environment()
                .putAll(Map.of(
                        "PATH", root.resolve("bin").toString(),
                        "HOME", folder.toString(),
                        "CALLS", folder.resolve(".calls").toString(),
                        "KEEP", Shell.calls(command).isEmpty() ? "yes" : "no",
                        "HOST_PORT", String.valueOf(port)));
        return builder.start();
    }

    /** Ctrl-C, for every command that runs. */
    void interrupt() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write('\n');
            assertThat(socket.getInputStream().read()).isNegative();
        }
    }

    /** What the commands that have ended printed. */
    String output() {
        return Unchecked.get(() -> Files.readString(folder.resolve(".output")));
    }

    /** Those of the jobs that have run here. */
    List<Path> statusFiles() {
        File[] jobs = folder.resolve(".bulkhead").toFile().listFiles();
        return Stream.of(jobs == null ? new File[0] : jobs)
                .map(job -> job.toPath().resolve("status.json"))
                .filter(Files::exists)
                .toList();
    }

    private static Path find(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(place -> Path.of(place, program).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(program + " was not found. Run bin/test, which installs it"));
    }

    @Override
    public void close() {
        host.destroyForcibly().onExit().join();
    }
}
