package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.draft.Consent;
import dev.bulkhead.assist.draft.Drafting;
import dev.bulkhead.assist.draft.Outcome;
import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.LanguageModel;
import dev.bulkhead.assist.provider.ModelChoice;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.seatunnel.SeaTunnelFile;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Sets a drafting session up as the command line and the environment say. */
final class Drafts {

    private Drafts() {}

    /** The gate to the model, or nothing after saying why there is none. With {@code --show-prompt} it throws {@link Gate.Shown}. */
    static Optional<LanguageModel> gate(Call call, Redactor redactor) {
        if (call.arguments().hasMatchedOption(AskCommand.SHOW_PROMPT)) {
            return Optional.of(Gate.showing(
                    text -> call.terminal()
                            .print(text.isEmpty() ? List.of("") : text.lines().toList()),
                    redactor));
        }
        ModelChoice choice = ModelChoice.from(call.environment(), call.log()::warn);
        if (choice instanceof ModelChoice.Chosen chosen) {
            call.terminal().printError("Model: " + chosen.name());
            return Optional.of(Gate.sending(chosen.model(), redactor));
        }
        if (choice instanceof ModelChoice.Invalid invalid) {
            call.log().error(invalid.problem());
        } else if (choice instanceof ModelChoice.None none) {
            none.advice().lines().forEach(call.terminal()::printError);
        }
        return Optional.empty();
    }

    /** {@code confirm} puts a question to the user, and is true for a yes. */
    static Drafting start(Call call, LanguageModel gate, Redactor redactor, Predicate<String> confirm) {
        Consent.Granted granted = call.arguments().hasMatchedOption(AskCommand.SHARE_NAMES)
                ? Consent.Granted.SHARING_NAMES
                : call.arguments().hasMatchedOption(AskCommand.CHECK)
                        ? Consent.Granted.CONNECTING
                        : Consent.Granted.NOTHING;
        return new Drafting(gate, redactor, Connectors.load(), new Consent(granted, confirm), call.log());
    }

    /** Asks. A file that the model leaves uncorrected is shown here, before the failure or the words that came instead. */
    static Outcome say(String request, Drafting drafting, Call call) throws ModelException {
        try {
            return drafting.say(request);
        } catch (IllegalArgumentException unfit) {
            throw call.mistake(String.valueOf(unfit.getMessage()));
        } finally {
            call.log().flush();
            drafting.uncorrected().ifPresent(invalid -> DraftView.show(invalid, call.terminal()));
        }
    }

    static Optional<Path> file(Call call, String option) {
        try {
            return Optional.ofNullable(call.arguments().<File>matchedOptionValue(option, null))
                    .map(File::toPath);
        } catch (InvalidPathException e) {
            throw call.mistake(option + " needs a file name that this system can use");
        }
    }

    static void open(Path file, Drafting drafting, Call call) {
        try {
            String text = JobFile.text(file);
            if (SeaTunnelFile.recognises(file, text)) {
                throw call.mistake(file + " is a SeaTunnel file; edit what bulkhead convert makes of it");
            }
            drafting.open(text);
            if (Pattern.compile("(?m)(^|\\s)#").matcher(text).find()) {
                call.log().warn("The comments of " + file + " are not sent, so the new file will lack them.");
            }
        } catch (InvalidJobException | IllegalArgumentException unfit) {
            throw call.mistake(file + ": " + unfit.getMessage());
        }
    }
}
