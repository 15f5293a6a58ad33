package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import picocli.AutoComplete;
import picocli.CommandLine.Model.CommandSpec;

/** {@code completion}: a script that lets the shell complete commands and options. */
final class CompletionCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.command("completion", "Prints a completion script for bash and zsh.");
    }

    @Override
    public int run(Call call) {
        return call.print(AutoComplete.bash(
                Syntax.NAME, call.arguments().commandSpec().root().commandLine()));
    }
}
