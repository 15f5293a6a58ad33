package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.JsonLog;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.PluginException;
import dev.bulkhead.state.JobAlreadyRunningException;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final Commands commands = new Commands();

    Cli(Terminal terminal, Map<String, String> environment, Cancellation cancellation) {
        this.terminal = terminal;
        this.environment = environment;
        this.cancellation = cancellation;
    }

    int execute(String... arguments) {
        try {
            if (String.join("", arguments).indexOf(UNDECODED) >= 0) {
                throw new ParameterException(
                        commands.parser(), "An argument cannot be read in this locale; set LC_ALL=C.UTF-8");
            }
            return execute(commands.parser().parseArgs(arguments));
        } catch (ParameterException e) {
            new TextLog(terminal).error(UsageMistakes.explain(e, List.of(arguments)));
            return ExitCode.MISTAKE;
        }
    }

    /** The last command named runs. It also heeds {@code --help} and {@code --log-format} that came before its name. */
    private int execute(ParseResult root) {
        ParseResult command = root;
        boolean wantsHelp = false;
        Syntax.LogFormat format = Syntax.LogFormat.TEXT;
        for (ParseResult next = root; next != null; next = next.subcommand()) {
            command = next;
            wantsHelp |= next.isUsageHelpRequested();
            format = next.matchedOptionValue(Syntax.LOG_FORMAT, format);
        }
        Log log = format == Syntax.LogFormat.JSON ? new JsonLog(terminal) : new TextLog(terminal);
        Call call = new Call(command, terminal, log, environment, cancellation, this::nested);
        if (root.isVersionHelpRequested()) {
            String version = Cli.class.getPackage().getImplementationVersion();
            return call.print(Syntax.NAME + " " + Objects.requireNonNullElse(version, "(not packaged)"));
        }
        return wantsHelp ? call.print(command.commandSpec().commandLine().getUsageMessage(Ansi.OFF)) : guarded(call);
    }

    private int nested(Map<String, String> variables, Cancellation own, String... arguments) {
        return new Cli(terminal, variables, own).execute(arguments);
    }

    private int guarded(Call call) {
        Log log = call.log();
        try {
            return commands.named(call.arguments()).run(call);
        } catch (InvalidJobException e) {
            Object described = call.arguments().matchedPositionalValue(0, null);
            log.mistakes(
                    described instanceof File file && !call.job().hasUrls() ? file.toString() : "the command line",
                    e.mistakes());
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
}
