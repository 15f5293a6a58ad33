package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;

/** {@code help}: the same as {@code --help} after the command that it names. */
final class HelpCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.command("help", "Shows a command's help.")
                .addPositional(Syntax.argument(0, "COMMAND", "The command.")
                        .index("0..*")
                        .arity("0..*")
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .required(false)
                        .build());
    }

    @Override
    public int run(Call call) {
        CommandLine command = call.arguments().commandSpec().root().commandLine();
        for (String name : call.arguments().matchedPositionalValue(0, List.<String>of())) {
            command = command.getSubcommands().getOrDefault(name, command);
        }
        return call.print(command.getUsageMessage(Ansi.OFF));
    }
}
