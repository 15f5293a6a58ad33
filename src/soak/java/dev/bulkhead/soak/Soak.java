package dev.bulkhead.soak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The soak's command line, which {@code bin/soak} starts. */
@Command(
        name = "bin/soak",
        sortOptions = false,
        description =
                "Runs a streaming job through a seeded schedule of faults, and compares its sink with its source.",
        footer = "Runs every combination that the options leave open. Exits 1 if any has a finding.")
public final class Soak implements Callable<Integer> {
    /** The soak cannot be run as asked. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }

    enum Destination {
        DATABASE,
        ICEBERG
    }

    @Option(names = "--seed", paramLabel = "N", description = "Decides the schedule and the writes. By default 1.")
    private long seed = 1;

    @Option(names = "--source", paramLabel = "KIND", description = "postgres or mysql.")
    private List<Dialect> sources = List.of(Dialect.values());

    @Option(names = "--sink", paramLabel = "KIND", description = "database or iceberg.")
    private List<Destination> sinks = List.of(Destination.values());

    @Option(names = "--workers", paramLabel = "N", description = "1 or 3.")
    private List<Integer> crews = List.of(1, 3);

    @Option(
            names = "--database",
            paramLabel = "KIND",
            description =
                    "The sink's, postgres or mysql. By default the source's kind for one worker, and the other for three.")
    private Optional<Dialect> database = Optional.empty();

    @Option(names = "--tables", paramLabel = "N", description = "From 40 to 9,000. By default 1,000.")
    private int tables = 1_000;

    @Option(names = "--faults", paramLabel = "N", description = "For each combination, up to 100,000. By default 64.")
    private int faults = 64;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "The source's transactions in a second, up to 2,000. By default 40, and 1 for Iceberg.")
    private Optional<Integer> rate = Optional.empty();

    @Option(names = "--only", arity = "1..*", paramLabel = "KIND", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Kind> kinds = List.of(Kind.values());

    @Option(
            names = "--without",
            paramLabel = "GUARANTEE",
            description = "Switches one off, so that the soak has to fail: ${COMPLETION-CANDIDATES}.")
    private Optional<Guarantee> without = Optional.empty();

    @Option(names = "--keep", description = "Keeps the logs and folders of a clean run too.")
    boolean keep;

    @Option(names = "--plan", description = "Prints the schedules, and runs nothing.")
    boolean plan;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.US);
        System.exit(new CommandLine(new Soak())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        try {
            List<Settings> combinations = combinations();
            if (!plan) {
                return run(combinations);
            }
            for (Settings settings : combinations) {
                System.out.println(settings);
                Schedule.of(settings, SourceTable.plan(tables)).lines().forEach(System.out::println);
            }
            return 0;
        } catch (Refusal refusal) {
            System.err.println(refusal.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
    }

    private List<Settings> combinations() {
        within("--tables", tables, SourceTable.FEWEST, 9_000);
        within("--faults", faults, 1, 100_000);
        rate.ifPresent(given -> within("--rate", given, 1, 2_000));
        if (!List.of(1, 3).containsAll(crews)) {
            throw new Refusal("--workers must be 1 or 3.");
        }
        List<Settings> combinations = new ArrayList<>();
        for (Destination sink : sinks) {
            for (int workers : crews) {
                sources.forEach(source -> combinations.add(combination(source, sink, workers)));
            }
        }
        return combinations;
    }

    private Settings combination(Dialect source, Destination sink, int workers) {
        List<Kind> possible =
                kinds.stream().distinct().filter(kind -> kind.suits(workers)).toList();
        if (possible.isEmpty()) {
            throw new Refusal("One worker has no broker to crash. Add --workers 3.");
        }
        Optional<Dialect> target = sink == Destination.ICEBERG
                ? Optional.empty()
                : Optional.of(database.orElse(workers == 1 ? source : source.other()));
        return new Settings(
                seed,
                source,
                target,
                workers,
                tables,
                faults,
                rate.orElse(target.isPresent() ? 40 : 1),
                possible,
                without,
                keep);
    }

    private static void within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new Refusal(String.format(Locale.US, "%s must be from %,d to %,d.", option, least, most));
        }
    }

    private static int run(List<Settings> combinations) throws IOException {
        List<String> verdicts = new ArrayList<>();
        int bitten = 0;
        int findings = 0;
        for (Settings settings : combinations) {
            Report report = new Trial(settings).run();
            bitten += report.bitten().size();
            findings += report.findings().size();
            verdicts.add(String.format(
                    Locale.ROOT,
                    "%-6s %4d faults %5d s  %s",
                    report.findings().isEmpty() ? "clean" : "FAILED",
                    report.bitten().size(),
                    report.elapsed().toSeconds(),
                    settings));
            System.out.println();
        }
        verdicts.forEach(System.out::println);
        System.out.println("Faults that have bitten: " + bitten + ". Findings: " + findings + ".");
        return findings == 0 ? 0 : 1;
    }
}
