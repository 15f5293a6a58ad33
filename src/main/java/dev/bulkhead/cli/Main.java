package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Terminal;
import java.util.logging.LogManager;

/** The {@code bulkhead} command. */
public final class Main {

    private Main() {}

    public static void main(String[] arguments) {
        // Bulkhead uses none of these types, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // Drivers log here, and would print a URL that they cannot parse with its password.
        LogManager.getLogManager().reset();
        Cancellation cancellation = new Cancellation(() -> Runtime.getRuntime().halt(ExitCode.FAILED));
        Signals.onStop(cancellation::request);
        System.exit(new Cli(Terminal.ofProcess(), System.getenv(), cancellation).execute(arguments));
    }
}
