package dev.bulkhead.cli.explain;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code explain}: says why tables have failed, and what mends them. */
public final class ExplainCommand implements Command {
    static final String OFFLINE = "--offline";
    static final String NO_MODEL = "--no-model";
    public static final String SHARE_NAMES = "--share-names";
    public static final String SHOW_PROMPT = "--show-prompt";

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "explain",
                        "Says why tables failed, with the SQL that mends them. Changes nothing.",
                        "The job file, its state folder, the two URLs of a copy, or demo.")
                .addPositional(
                        Syntax.tables("Limits it to these names or globs.").build())
                .addOption(Syntax.json())
                .addOption(flag(OFFLINE, "Reads neither database's catalog, and so gives less SQL."))
                .addOption(flag(NO_MODEL, "Asks no language model, although one is configured."))
                .addOption(flag(SHARE_NAMES, "Tells the model the names of the failed tables and their columns."))
                .addOption(flag(SHOW_PROMPT, "Prints what a model would be sent, and sends nothing."));
    }

    private static OptionSpec flag(String name, String description) {
        return OptionSpec.builder(name).description(description).build();
    }

    @Override
    public int run(Call call) throws IOException {
        if (call.wantsJson() && call.arguments().hasMatchedOption(SHOW_PROMPT)) {
            throw call.mistake(SHOW_PROMPT + " prints text; leave out " + Syntax.JSON);
        }
        return new Explaining(call).run();
    }
}
