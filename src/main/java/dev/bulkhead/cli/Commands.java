package dev.bulkhead.cli;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.cli.agent.AgentCommand;
import dev.bulkhead.cli.ask.AskCommand;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.control.OrderCommand;
import dev.bulkhead.cli.control.RetryCommand;
import dev.bulkhead.cli.control.StopCommand;
import dev.bulkhead.cli.demo.DemoCommand;
import dev.bulkhead.cli.explain.ExplainCommand;
import dev.bulkhead.cli.run.CheckCommand;
import dev.bulkhead.cli.run.CopyCommand;
import dev.bulkhead.cli.run.RunCommand;
import dev.bulkhead.cli.status.HistoryCommand;
import dev.bulkhead.cli.status.StatusCommand;
import dev.bulkhead.cli.status.TraceReportCommand;
import dev.bulkhead.cli.upkeep.DropCommand;
import dev.bulkhead.cli.upkeep.LettersDiscardCommand;
import dev.bulkhead.cli.upkeep.LettersListCommand;
import dev.bulkhead.cli.upkeep.LettersReplayCommand;
import dev.bulkhead.cli.upkeep.RepairCommand;
import dev.bulkhead.cli.upkeep.VerifyCommand;
import java.util.IdentityHashMap;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** All commands, and the parser that tells which one a command line means. */
final class Commands {
    private final IdentityHashMap<CommandSpec, Command> bySpec = new IdentityHashMap<>();
    private final CommandLine parser = new CommandLine(register(root()))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true);

    /** In the order of the help. */
    private static Command root() {
        CommandGroup root = CommandGroup.of(
                Syntax.NAME,
                "Replicates tables between databases. Each table fails alone, and says why.",
                new DemoCommand(),
                new CopyCommand(),
                new RunCommand(),
                new RetryCommand(),
                new CheckCommand(),
                new AskCommand(),
                new ExplainCommand(),
                new VerifyCommand(),
                new RepairCommand(),
                new StatusCommand(),
                new HistoryCommand(),
                OrderCommand.pause(),
                OrderCommand.resume(),
                OrderCommand.resync(),
                new StopCommand(),
                CommandGroup.of(
                        "dead-letters",
                        "Lists, replays or discards the rows that were set aside.",
                        new LettersListCommand(),
                        new LettersReplayCommand(),
                        new LettersDiscardCommand()),
                CommandGroup.of("trace", "Reports on traced rows.", new TraceReportCommand()),
                new DropCommand(),
                new AgentCommand(),
                new ConvertCommand(),
                new OptionsCommand(),
                new CompletionCommand(),
                new HelpCommand());
        root.spec()
                .addOption(OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Shows the version.")
                        .build())
                .addOption(Syntax.logFormat())
                .usageMessage()
                .footer(
                        "",
                        "Exit codes:",
                        "  0  Every table is fine.",
                        "  1  A shared failure, any failure under FAIL_FAST, or a batch was stopped.",
                        "  2  The command line or job file is wrong, or the job is already running.",
                        "  3  Some tables failed, and all others are complete.");
        return root;
    }

    CommandLine parser() {
        return parser;
    }

    Command named(ParseResult arguments) {
        return requireNonNull(bySpec.get(arguments.commandSpec()));
    }

    private CommandSpec register(Command command) {
        CommandSpec spec = command.spec();
        bySpec.put(spec, command);
        for (Command nested : command.nested()) {
            CommandSpec registered = register(nested);
            spec.addSubcommand(registered.name(), registered);
        }
        return spec;
    }
}
