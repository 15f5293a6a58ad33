package dev.bulkhead.cli;

import dev.bulkhead.engine.JobCheck;
import dev.bulkhead.engine.Prediction;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobFile;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.PluginException;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.JobAlreadyRunningException;
import dev.bulkhead.state.StateFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs one command line, and turns whatever stops it into a message and an exit code. */
final class Cli {

    /** What Java makes of a byte that the locale's character set lacks. */
    private static final int UNDECODED = 0xFFFD;

    private final Terminal terminal;
    private final Map<String, String> environment;
    private final Cancellation cancellation;
    private final CommandLine syntax = Syntax.create();

    Cli(Terminal terminal, Map<String, String> environment, Cancellation cancellation) {
        this.terminal = terminal;
        this.environment = environment;
        this.cancellation = cancellation;
    }

    int execute(String... arguments) {
        try {
            if (String.join("", arguments).indexOf(UNDECODED) >= 0) {
                throw new ParameterException(syntax, "An argument cannot be read in this locale; set LC_ALL=C.UTF-8");
            }
            ParseResult root = syntax.parseArgs(arguments);
            ParseResult command = root.hasSubcommand() ? root.subcommand() : root;
            if (root.isVersionHelpRequested()) {
                String version = Cli.class.getPackage().getImplementationVersion();
                return print(Syntax.NAME + " " + Objects.requireNonNullElse(version, "(not packaged)"));
            }
            if (root.isUsageHelpRequested() || command.isUsageHelpRequested()) {
                return print(command.commandSpec().commandLine().getUsageMessage(Ansi.OFF));
            }
            Syntax.LogFormat format = command.matchedOptionValue(
                    Syntax.LOG_FORMAT, root.matchedOptionValue(Syntax.LOG_FORMAT, Syntax.LogFormat.TEXT));
            return guarded(command, format == Syntax.LogFormat.JSON ? new JsonLog(terminal) : new TextLog(terminal));
        } catch (ParameterException e) {
            new TextLog(terminal).error(UsageMistakes.explain(e, List.of(arguments)));
            return ExitCode.MISTAKE;
        }
    }

    private int guarded(ParseResult command, Log log) {
        try {
            return dispatch(command, log);
        } catch (InvalidJobException e) {
            Object described = command.matchedPositionalValue(0, null);
            log.mistakes(described instanceof File file ? file.toString() : "the command line", e.mistakes());
            return ExitCode.MISTAKE;
        } catch (JobAlreadyRunningException e) {
            log.error(String.valueOf(e.getMessage()));
            return ExitCode.MISTAKE;
        } catch (IOException | PluginException e) {
            log.error(String.valueOf(e.getMessage()));
            return ExitCode.FAILED;
        } catch (OutOfMemoryError e) {
            log.error("Out of memory. Allow more, for example with JAVA_OPTS=-Xmx1g");
            return ExitCode.FAILED;
        }
    }

    private int dispatch(ParseResult command, Log log) throws IOException {
        List<String> overrides = command.matchedOptionValue(Syntax.SET, List.of());
        return switch (command.commandSpec().name()) {
            case "demo" -> new Demo(log, cancellation).run();
            case "copy" ->
                run(
                        JobFile.copy(
                                command.matchedPositionalValue(0, ""),
                                command.matchedPositionalValue(1, ""),
                                overrides,
                                environment,
                                Connectors.load()),
                        log);
            case "run" -> run(JobFile.load(jobFile(command), overrides, environment, Connectors.load()), log);
            case "check" -> check(JobFile.load(jobFile(command), overrides, environment, Connectors.load()), log);
            case "status" ->
                new StatusView(terminal).show(home(jobFile(command), overrides), command.hasMatchedOption(Syntax.JSON));
            case "completion" -> print(AutoComplete.bash(Syntax.NAME, syntax));
            case "help" ->
                print(syntax.getSubcommands()
                        .getOrDefault(command.matchedPositionalValue(0, ""), syntax)
                        .getUsageMessage(Ansi.OFF));
            default -> {
                syntax.getUsageMessage(Ansi.OFF).lines().forEach(terminal::printError);
                yield ExitCode.MISTAKE;
            }
        };
    }

    private int run(Job job, Log log) throws IOException {
        JobReport report = new WatchedRun(log, cancellation).run(job);
        if (report.status() != JobStatus.FINISHED && log instanceof TextLog) {
            log.note("Summary: " + StateFolder.summaryFile(job.stateDir()));
        }
        return ExitCode.of(report);
    }

    private static int check(Job job, Log log) {
        Prediction prediction = JobCheck.predict(job, log);
        log.predicted(job, prediction);
        return ExitCode.of(prediction);
    }

    private JobHome home(Path job, List<String> overrides) {
        return StateFolder.holdsStatus(job)
                ? new JobHome(String.valueOf(job.getFileName()), job)
                : JobFile.locate(job, overrides, environment);
    }

    private static Path jobFile(ParseResult command) {
        File file = command.matchedPositionalValue(0, new File(""));
        String problem = "JOB must be a file; to copy from one URL to another, use bulkhead copy";
        try {
            if (file.exists() || !file.getPath().matches("(?s)[\\w+-]{2,}:.*")) {
                return file.toPath();
            }
        } catch (InvalidPathException e) {
            problem = "JOB is not a file name that this system can use";
        }
        throw new ParameterException(command.commandSpec().commandLine(), problem);
    }

    private int print(String text) {
        terminal.print(text.lines().map(line -> line.replace('\t', ' ')).toList());
        return ExitCode.OK;
    }
}
