package dev.bulkhead.cli.ask;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import java.io.File;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code ask}: has a language model write a job file. Every start loads this class, so the work is done in others. */
public final class AskCommand implements Command {

    static final String OUTPUT = "--output";
    static final String FORCE = "--force";
    static final String EDIT = "--edit";
    static final String CHECK = "--check";
    static final String SHARE_NAMES = "--share-names";
    static final String SHOW_PROMPT = "--show-prompt";
    static final String RESUME = "--resume";
    static final String NO_HISTORY = "--no-history";

    @Override
    public CommandSpec spec() {
        return Syntax.command("ask", "Writes a job file from plain words, with a language model.")
                .addPositional(Syntax.argument(
                                0,
                                "REQUEST",
                                "What the job is to do, or - to read that from standard input. Without it, a conversation.")
                        .index("0..*")
                        .arity("0..*")
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .required(false)
                        .build())
                .addOption(OptionSpec.builder("-o", OUTPUT)
                        .paramLabel("FILE")
                        .type(File.class)
                        .description("Saves the job file there, instead of printing it.")
                        .build())
                .addOption(flag(FORCE, "Lets --output replace a file."))
                .addOption(OptionSpec.builder(EDIT)
                        .paramLabel("JOB")
                        .type(File.class)
                        .description("Starts from this job file.")
                        .build())
                .addOption(flag(CHECK, "Connects to the databases that you named, and predicts failures."))
                .addOption(flag(SHARE_NAMES, "Connects, and gives the model table and column names."))
                .addOption(flag(SHOW_PROMPT, "Prints what would be sent to the model, and sends nothing."))
                .addOption(OptionSpec.builder(RESUME)
                        .paramLabel("NUMBER")
                        .type(String.class)
                        .arity("0..1")
                        .description("Goes on with a saved conversation, or with the latest.")
                        .build())
                .addOption(flag(NO_HISTORY, "Saves nothing of the conversation."));
    }

    private static OptionSpec flag(String name, String description) {
        return OptionSpec.builder(name).description(description).build();
    }

    @Override
    public int run(Call call) throws IOException {
        List<String> words = call.arguments().matchedPositionalValue(0, List.of());
        if (words.isEmpty()) {
            return Conversation.hold(call);
        }
        for (String option : List.of(RESUME, NO_HISTORY)) {
            if (call.arguments().hasMatchedOption(option)) {
                throw call.mistake(option + " is for a conversation; leave REQUEST out");
            }
        }
        return new AskOnce(call).answer(String.join(" ", words));
    }
}
