package dev.bulkhead.cli.command;

import java.io.File;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The parts that commands describe their arguments with. They do so by hand, since reading annotations would slow every start. */
public final class Syntax {

    public static final String NAME = "bulkhead";
    static final String SET = "--set";
    static final String VARIABLE = "-i";
    public static final String TABLES = "--tables";
    public static final String JSON = "--json";
    public static final String LOG_FORMAT = "--log-format";

    public enum LogFormat {
        TEXT,
        JSON
    }

    private Syntax() {}

    public static CommandSpec command(String name, String description) {
        CommandSpec command = CommandSpec.create().name(name);
        command.usageMessage().description(description);
        return command.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Shows this help.")
                .build());
    }

    public static CommandSpec onJob(String name, String description, String job) {
        return command(name, description)
                .addPositional(argument(0, "JOB", job).type(File.class).build())
                .addOption(set())
                .addOption(variable());
    }

    /** For {@link JobArguments#loadOrCopy}. */
    public static CommandSpec onJobOrCopy(String name, String description, String job) {
        return onJob(name, description, job + ", or the SOURCE_URL of a copy.")
                .addPositional(argument(1, "SINK_URL", "With the SOURCE_URL of a copy.")
                        .arity("0..1")
                        .required(false)
                        .build());
    }

    public static PositionalParamSpec.Builder argument(int index, String label, String description) {
        return PositionalParamSpec.builder()
                .index(Integer.toString(index))
                .paramLabel(label)
                .type(String.class)
                .arity("1")
                .required(true)
                .description(description);
    }

    /** Any number of tables, after {@code JOB}. */
    public static PositionalParamSpec.Builder tables(String description) {
        return argument(1, "TABLE", description)
                .index("1..*")
                .arity("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .required(false);
    }

    public static OptionSpec set() {
        return OptionSpec.builder(SET)
                .paramLabel("KEY=VALUE")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .description("Sets a key of the job, such as parallelism=8. May be repeated.")
                .build();
    }

    public static OptionSpec variable() {
        return OptionSpec.builder(VARIABLE, "--variable")
                .paramLabel("NAME=VALUE")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .description(
                        "Gives a variable of the job file its value, before the environment does. May be repeated.")
                .build();
    }

    public static OptionSpec flag(String name, String description) {
        return OptionSpec.builder(name).description(description).build();
    }

    /** For {@link Call#tablesOption}. */
    public static OptionSpec tablesOption(String description) {
        return OptionSpec.builder(TABLES)
                .paramLabel("GLOB")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .description(description)
                .build();
    }

    public static OptionSpec json() {
        return flag(JSON, "Prints JSON, and nothing else.");
    }

    public static OptionSpec logFormat() {
        return OptionSpec.builder(LOG_FORMAT)
                .paramLabel("FORMAT")
                .type(LogFormat.class)
                .completionCandidates(List.of("text", "json"))
                .description("text (the default), or json for one object a line.")
                .build();
    }
}
