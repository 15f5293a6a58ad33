package dev.bulkhead.cli;

import dev.bulkhead.job.Secrets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Explains a wrong command line without repeating it, since it may hold a password. */
final class UsageMistakes {

    private static final Pattern OPTION = Pattern.compile("--[\\w-]{1,40}|-\\w");

    private UsageMistakes() {}

    static String explain(ParameterException error, List<String> arguments) {
        String command = error.getCommandLine().getCommandSpec().qualifiedName();
        String problem = error instanceof UnmatchedArgumentException unmatched
                ? unmatched(unmatched, !error.getCommandLine().getSubcommands().isEmpty())
                : new Secrets(arguments.stream()
                                .filter(argument -> argument.contains("=") || argument.contains(":"))
                                .toList())
                        .redact(String.valueOf(error.getMessage()));
        return problem + ". See " + command + " --help";
    }

    private static String unmatched(UnmatchedArgumentException error, boolean beforeCommand) {
        String first =
                error.getUnmatched().isEmpty() ? "" : error.getUnmatched().get(0);
        Matcher option = OPTION.matcher(first);
        String problem;
        if (option.lookingAt()) {
            problem = "Unknown option " + option.group();
        } else if (beforeCommand) {
            problem = "Unknown command" + (first.matches("[\\w.-]{1,40}") ? " " + first : "");
        } else {
            return "Too many arguments; put one that holds spaces in quotes";
        }
        return problem
                + error.getSuggestions().stream()
                        .findFirst()
                        .map(near -> "; the nearest is " + near)
                        .orElse("");
    }
}
