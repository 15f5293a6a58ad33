package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import java.util.List;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;

/** A name that leads to other commands. Given alone, it lists them. */
record CommandGroup(CommandSpec spec, List<Command> nested) implements Command {
    static CommandGroup of(String name, String description, Command... nested) {
        CommandSpec spec = Syntax.command(name, description);
        spec.usageMessage().synopsisSubcommandLabel("COMMAND");
        return new CommandGroup(spec, List.of(nested));
    }

    @Override
    public int run(Call call) {
        spec.commandLine().getUsageMessage(Ansi.OFF).lines().forEach(call.terminal()::printError);
        return ExitCode.MISTAKE;
    }
}
