package dev.bulkhead.bench;

import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line, which {@code bin/bench} starts. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        description = "Times Bulkhead beside its peers, and checks every result against its source.",
        footer = "Exits 1 if a run fails or its result is wrong. A missed goal is only reported.")
public final class Bench implements Callable<Integer> {

    @Parameters(paramLabel = "WORKLOAD", description = "Any of ${COMPLETION-CANDIDATES}. By default all.")
    private List<Choice> chosen = List.of(Choice.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Takes the best of so many rounds. By default 1.")
    private int rounds = 1;

    @Option(names = "--scale", paramLabel = "F", description = "Multiplies the sizes. The goals are for 1.")
    private double scale = 1;

    @Option(names = "--chart", paramLabel = "FILE", description = "Writes the figures as an SVG bar chart.")
    private Optional<Path> chart = Optional.empty();

    @Option(names = "--programs", hidden = true)
    private boolean programs;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.US);
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (rounds < 1 || !Double.isFinite(scale) || scale <= 0) {
            return refuse("--rounds and --scale must be above 0.");
        }
        if (chart.isPresent() && !Files.isWritable(chart.get().toAbsolutePath().resolveSibling("."))) {
            return refuse("The folder of " + chart.get() + " is missing or cannot be written.");
        }
        if (programs) {
            chosen.stream()
                    .flatMap(choice -> choice.programs().stream())
                    .distinct()
                    .forEach(System.out::println);
            return 0;
        }
        return measure(new Effort(rounds, scale));
    }

    private int measure(Effort effort) throws IOException {
        System.out.printf(
                "%d cores, Java %s; best of %d, at scale %s%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version().feature(), rounds, scale);
        List<Figure> figures = new ArrayList<>();
        List<Choice> failed = new ArrayList<>();
        for (Choice choice : chosen) {
            System.out.printf("%n%s: ", choice);
            try {
                Report report = choice.workload().run(effort);
                report.lines().forEach(System.out::println);
                report.figures().forEach(figure -> figures.add(figure.in(choice.toString())));
            } catch (Exception failure) {
                System.out.println("FAILED");
                failure.printStackTrace();
                failed.add(choice);
            }
        }
        List<Figure> missed = figures.stream().filter(Figure::missed).toList();
        System.out.printf("%nGoals missed: %d%n", missed.size());
        missed.forEach(figure -> System.out.println("  " + figure.line()));
        if (!failed.isEmpty()) {
            System.out.println("FAILED: " + failed);
            return 1;
        }
        if (chart.isPresent()) {
            Files.writeString(chart.get(), Chart.svg(figures));
        }
        return 0;
    }

    private static int refuse(String reason) {
        System.err.println(reason);
        return CommandLine.ExitCode.USAGE;
    }
}
