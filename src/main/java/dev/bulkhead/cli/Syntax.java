package dev.bulkhead.cli;

import java.io.File;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The commands and their arguments. They are built by hand, since reading annotations would slow every start. */
final class Syntax {

    static final String NAME = "bulkhead";
    static final String SET = "--set";
    static final String JSON = "--json";
    static final String LOG_FORMAT = "--log-format";

    enum LogFormat {
        TEXT,
        JSON
    }

    private Syntax() {}

    static CommandLine create() {
        CommandSpec root = command(NAME, "Copies tables between databases. Each table fails alone, and says why.")
                .addOption(OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Shows the version.")
                        .build())
                .addOption(logFormat());
        root.usageMessage()
                .synopsisSubcommandLabel("COMMAND")
                .footer(
                        "",
                        "Exit codes:",
                        "  0  Every table is fine.",
                        "  1  A shared failure, any failure under FAIL_FAST, or the job was stopped.",
                        "  2  The command line or job file is wrong, or the job is already running.",
                        "  3  Some tables failed, and all others are complete.");
        List<CommandSpec> commands = List.of(
                command("demo", "Copies 1,000 tables in memory, a few of them broken.")
                        .addOption(logFormat()),
                command("copy", "Copies one database's tables into another, without a job file.")
                        .addPositional(
                                argument(0, "SOURCE_URL", "Such as postgresql://app@db1/shop, mysql://... or jdbc:...")
                                        .build())
                        .addPositional(argument(1, "SINK_URL", "The database that gets the tables.")
                                .build())
                        .addOption(set())
                        .addOption(logFormat()),
                onJob("run", "Runs a job.", "The job file.").addOption(logFormat()),
                onJob("check", "Predicts which tables would fail, and changes nothing.", "The job file.")
                        .addOption(logFormat()),
                onJob("status", "Shows how a job stands, whether it runs or not.", "The job file, or its state folder.")
                        .addOption(OptionSpec.builder(JSON)
                                .description("Prints JSON, and nothing else.")
                                .build()),
                command("completion", "Prints a completion script for bash and zsh."),
                command("help", "Shows a command's help.")
                        .addPositional(argument(0, "COMMAND", "The command.")
                                .arity("0..1")
                                .required(false)
                                .build()));
        commands.forEach(command -> root.addSubcommand(command.name(), command));
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    private static CommandSpec command(String name, String description) {
        CommandSpec command = CommandSpec.create().name(name);
        command.usageMessage().description(description);
        return command.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Shows this help.")
                .build());
    }

    private static CommandSpec onJob(String name, String description, String job) {
        return command(name, description)
                .addPositional(argument(0, "JOB", job).type(File.class).build())
                .addOption(set());
    }

    private static PositionalParamSpec.Builder argument(int index, String label, String description) {
        return PositionalParamSpec.builder()
                .index(Integer.toString(index))
                .paramLabel(label)
                .type(String.class)
                .arity("1")
                .required(true)
                .description(description);
    }

    private static OptionSpec set() {
        return OptionSpec.builder(SET)
                .paramLabel("KEY=VALUE")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .description("Sets a key of the job, such as parallelism=8. May be repeated.")
                .build();
    }

    private static OptionSpec logFormat() {
        return OptionSpec.builder(LOG_FORMAT)
                .paramLabel("FORMAT")
                .type(LogFormat.class)
                .completionCandidates(List.of("text", "json"))
                .description("text (the default), or json for one object a line.")
                .build();
    }
}
