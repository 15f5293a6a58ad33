package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.peer.BareCamel;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Project;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.bench.rig.Tool;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A whole job with one small table, against no more than starting Camel. */
public final class Startup implements Workload {

    /** Runs this short vary too much for one to say anything. */
    private static final int LEAST_ROUNDS = 5;

    @Override
    public Report run(Effort effort) throws Exception {
        Effort repeated = new Effort(Math.max(LEAST_ROUNDS, effort.rounds()), effort.scale());
        List<String> plain = Project.java(List.of(), BareCamel.class);
        List<String> tuned = tunedAsTheLauncher();
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, new Tables(1, 100));
            List<Timing> best = repeated.fastest(() -> List.of(
                    original.copy(Tool.BULKHEAD),
                    Client.run("a bare Camel Main", 0, plain, 0),
                    Client.run("the same, with Bulkhead's flags and archive", 0, tuned, 0)));
            Timing ours = best.get(0);
            return new Report(
                    original.tables() + ", PostgreSQL to PostgreSQL, best of " + repeated.rounds(),
                    best,
                    List.of(String.format(
                            "over a bare Camel Main with the same flags and a class archive: %.2fx",
                            ours.over(best.get(2)))),
                    List.of(Figure.Cost.multiple("over a bare Camel Main", ours.over(best.get(1)), 1.5)));
        }
    }

    private static List<String> tunedAsTheLauncher() throws Exception {
        List<String> flags = launcherFlags();
        Path archive = Project.scratch().resolve("camel.jsa");
        Function<String, List<String>> command = option -> Project.java(
                Stream.concat(flags.stream(), Stream.of(option + archive)).toList(), BareCamel.class);
        Client.run("rehearsal", 0, command.apply("-XX:ArchiveClassesAtExit="), 0);
        if (!Files.exists(archive)) {
            throw new IllegalStateException("Java has not written the class archive " + archive);
        }
        return command.apply("-XX:SharedArchiveFile=");
    }

    /** As its JVM reports them, less its own archive and what it sets for itself. */
    static List<String> launcherFlags() throws Exception {
        try (Client client =
                new Client(List.of("env", "JAVA_OPTS=-XX:+PrintCommandLineFlags", Project.launcher(), "--help"))) {
            client.finish(0);
            return Pattern.compile("-XX:\\S+")
                    .matcher(client.output())
                    .results()
                    .map(flag -> flag.group())
                    .filter(flag -> !flag.matches(".*(SharedArchiveFile|PrintCommandLineFlags|THPStackMitigation).*"))
                    .toList();
        }
    }
}
