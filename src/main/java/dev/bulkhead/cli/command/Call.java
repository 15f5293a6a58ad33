package dev.bulkhead.cli.command;

import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.job.TablePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** What a command has to work with: its own arguments, and the process around it. */
public record Call(
        ParseResult arguments,
        Terminal terminal,
        Log log,
        Map<String, String> environment,
        Cancellation cancellation,
        CommandRunner runner) {

    /** The job that the arguments name. */
    public JobArguments job() {
        return new JobArguments(this);
    }

    /** Those of {@link Syntax#tablesOption}. */
    public List<TablePattern> tablesOption() {
        return patterns(arguments.matchedOptionValue(Syntax.TABLES, List.of()));
    }

    /** Those of {@link Syntax#tables}. */
    public List<TablePattern> tables() {
        return patterns(arguments.matchedPositionalValue(1, List.of()));
    }

    /** Names or globs from the command line. */
    public List<TablePattern> patterns(List<String> texts) {
        List<TablePattern> patterns = new ArrayList<>();
        for (String text : texts) {
            try {
                patterns.add(TablePattern.parse(text));
            } catch (IllegalArgumentException e) {
                throw mistake("A table's name or glob " + e.getMessage());
            }
        }
        return patterns;
    }

    public boolean wantsJson() {
        return arguments.hasMatchedOption(Syntax.JSON);
    }

    /** A fault of the command line, to be thrown. */
    public ParameterException mistake(String problem) {
        return new ParameterException(arguments.commandSpec().commandLine(), problem);
    }

    /** Prints a text of many lines, and returns the exit code for success. */
    public int print(String text) {
        terminal.print(text.lines().map(line -> line.replace('\t', ' ')).toList());
        return ExitCode.OK;
    }
}
