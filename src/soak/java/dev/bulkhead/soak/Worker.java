package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** One process of the job, with a supervisor that starts it again whenever it ends, and gives it no order. */
final class Worker implements AutoCloseable {
    private final String name;
    private final StateDisk disk;
    private final Path log;
    private final Report report;
    private final List<String> command;
    private final Thread reaper = new Thread(this::end);
    private final Set<Long> killed = ConcurrentHashMap.newKeySet();
    private volatile Process process;
    private volatile Instant born = Instant.MAX;
    private boolean retired;

    Worker(String name, StateDisk disk, Path folder, String job, String classPath, Report report) throws IOException {
        this.name = name;
        this.disk = disk;
        this.report = report;
        log = folder.resolve(name + ".log");
        Path file = Files.writeString(folder.resolve(name + ".yaml"), job + "state.dir: '" + disk.inside() + "'\n");
        command = new ArrayList<>(disk.entrance());
        command.addAll(List.of(
                Programs.ofJdk("java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
                "-cp",
                classPath,
                "dev.bulkhead.cli.Main",
                "run",
                file.toString(),
                "--log-format",
                "json"));
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    String name() {
        return name;
    }

    StateDisk disk() {
        return disk;
    }

    long pid() {
        return process.pid();
    }

    Instant born() {
        return born;
    }

    synchronized void start() {
        if (retired) {
            return;
        }
        born = Instant.now();
        process = Unchecked.get(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))::start);
        Process started = process;
        var unused = Wait.beside(() -> supervise(started));
    }

    /** The manual promises an exit only where the state store cannot be written. The job's tries outlast every other fault. */
    private int supervise(Process watched) throws InterruptedException {
        int code = watched.waitFor();
        if (isRetired()) {
            return code;
        } else if (!killed.remove(watched.pid())) {
            String exit = name + " has ended by itself with exit " + code;
            if (code == 1 && disk.wasFullSince(Instant.now().minusSeconds(30))) {
                report.note(exit + ", on a full disk");
            } else {
                report.finding(exit + ": " + lastWords());
            }
        }
        Wait.pause(Duration.ofMillis(500));
        start();
        return code;
    }

    private synchronized boolean isRetired() {
        return retired;
    }

    /** Returns whether there was a process to kill. */
    boolean kill(Duration patience) {
        return Wait.until(patience, () -> {
            Process victim = process;
            boolean mine = victim.isAlive() && killed.add(victim.pid());
            if (mine) {
                victim.destroyForcibly();
            }
            return mine;
        });
    }

    /** Returns whether there was a process to freeze. */
    boolean freeze(Duration length, Duration patience) {
        return Wait.until(patience, () -> {
            Process victim = process;
            boolean frozen = signal(victim, "STOP");
            if (frozen) {
                Wait.pause(length);
                signal(victim, "CONT");
            }
            return frozen;
        });
    }

    private static boolean signal(Process process, String signal) {
        return process.isAlive()
                && Programs.run("sh", "-c", "kill -" + signal + " " + process.pid())
                        .succeeded();
    }

    /** Sends SIGTERM, after which it has to end well. */
    synchronized CompletableFuture<Boolean> stop() {
        retired = true;
        process.destroy();
        return Wait.beside(() -> {
            boolean well = process.waitFor(90, TimeUnit.SECONDS) && process.exitValue() == 0;
            if (!well) {
                report.finding(name + " has not ended with exit 0 after SIGTERM: " + lastWords());
            }
            return well;
        });
    }

    /** All that its processes have printed. */
    List<String> output() {
        return Unchecked.get(() -> new String(Files.readAllBytes(log), UTF_8))
                .lines()
                .toList();
    }

    private String lastWords() {
        List<String> lines = output();
        String last = lines.isEmpty() ? "" : lines.get(lines.size() - 1);
        return last.substring(0, Math.min(last.length(), 600));
    }

    synchronized void end() {
        retired = true;
        if (process != null) {
            Unchecked.get(process.destroyForcibly()::waitFor);
        }
    }

    @Override
    public void close() {
        end();
        Runtime.getRuntime().removeShutdownHook(reaper);
        disk.close();
    }
}
