package dev.bulkhead.cli.command;

import java.util.Map;

/** The whole program, for a command that runs other commands on the same terminal. */
public interface CommandRunner {

    /** Returns the exit code, having reported whatever went wrong. */
    int execute(Map<String, String> environment, Cancellation cancellation, String... arguments);
}
