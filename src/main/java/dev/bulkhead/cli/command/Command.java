package dev.bulkhead.cli.command;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Something that the user can ask for. {@link Commands} lists them all. */
public interface Command {
    /** Its name, help and arguments. Every start builds every command's, so it does nothing else. */
    CommandSpec spec();

    /** Returns the exit code. {@link Cli} reports what it throws. */
    int run(Call call) throws IOException;

    /** The commands that follow this one's name. */
    default List<Command> nested() {
        return List.of();
    }
}
