package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.draft.Drafting;
import dev.bulkhead.assist.draft.JobFiles;
import dev.bulkhead.assist.draft.Outcome;
import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.LanguageModel;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.Words;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/** {@code ask REQUEST}: one request, one job file, and an exit code. */
final class AskOnce {

    private final Call call;
    private final Terminal terminal;

    AskOnce(Call call) {
        this.call = call;
        this.terminal = call.terminal();
    }

    int answer(String argument) throws IOException {
        Optional<Path> output = Drafts.file(call, AskCommand.OUTPUT);
        boolean overwrite = output.isPresent() && mayOverwrite(output.get());
        Redactor redactor = new Redactor(call.environment());
        Optional<LanguageModel> gate = Drafts.gate(call, redactor);
        if (gate.isEmpty()) {
            return ExitCode.MISTAKE;
        }
        String request = argument.equals("-") ? piped() : argument;
        if (request.isBlank() || request.length() > Drafting.MAX_CHARACTERS) {
            throw call.mistake("REQUEST says what to copy, and where to, in 1 to "
                    + Words.number(Drafting.MAX_CHARACTERS) + " characters");
        }
        Outcome outcome;
        try {
            Drafting drafting = Drafts.start(call, gate.get(), redactor, terminal::confirm);
            Drafts.file(call, AskCommand.EDIT).ifPresent(file -> Drafts.open(file, drafting, call));
            outcome = Drafts.say(request, drafting, call);
        } catch (Gate.Shown shown) {
            return ExitCode.OK;
        } catch (ModelException failure) {
            call.log().error(String.valueOf(failure.getMessage()));
            return ExitCode.FAILED;
        }
        if (outcome instanceof Outcome.Valid valid) {
            deliver(valid, output, overwrite);
            return valid.prediction().map(ExitCode::of).orElseGet(() -> unchecked(valid));
        }
        DraftView.show(outcome, terminal);
        terminal.printError(
                "No job file was written. Ask again with more detail, or run bulkhead ask alone for a conversation.");
        return ExitCode.MISTAKE;
    }

    /** Whoever asks for a check must not take its absence for a pass. */
    private int unchecked(Outcome.Valid valid) {
        if (!call.arguments().hasMatchedOption(AskCommand.CHECK)) {
            return ExitCode.OK;
        }
        call.log()
                .error("The check was not made. "
                        + (valid.cautious() ? "Read the file and its warnings" : "Set the variables")
                        + ", then run bulkhead check");
        return ExitCode.FAILED;
    }

    /** Settled before the model is paid for an answer. */
    private boolean mayOverwrite(Path file) {
        try {
            JobFiles.requireFit(file);
        } catch (IOException unfit) {
            throw call.mistake(String.valueOf(unfit.getMessage()));
        }
        boolean forced = call.arguments().hasMatchedOption(AskCommand.FORCE);
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        if (exists && !forced && !terminal.isInteractive()) {
            throw call.mistake(file + " exists; name another file, or replace it with " + AskCommand.FORCE);
        }
        return forced;
    }

    /** A character takes at most three bytes, so a text that is cut here is too long anyway. */
    private String piped() throws IOException {
        return new String(terminal.in().readNBytes(4 * Drafting.MAX_CHARACTERS), StandardCharsets.UTF_8).strip();
    }

    private void deliver(Outcome.Valid valid, Optional<Path> output, boolean overwrite) throws IOException {
        if (output.isPresent() && !terminal.isInteractive()) {
            DraftView.notes(valid, terminal);
        } else {
            DraftView.show(valid, terminal);
        }
        if (terminal.isBroken()) {
            throw new IOException("The job file could not be written to standard output");
        }
        Path file = output.orElseGet(AskOnce::freeName);
        boolean replaces = !overwrite
                && Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                && terminal.confirm("Replace " + file + "?");
        if (output.isEmpty() && !terminal.confirm("Save it as " + file + "?")) {
            return;
        }
        try {
            JobFiles.save(file, valid, overwrite || replaces);
        } catch (IOException failure) {
            if (!terminal.isInteractive()) {
                terminal.print(valid.yaml().lines().toList());
            }
            throw new IOException(
                    "The job file is printed, but not saved: "
                            + (failure instanceof FileAlreadyExistsException ? file + " exists" : failure.getMessage()),
                    failure);
        }
        String name = Words.argument(file);
        terminal.printError("Saved " + file + ". Read it, then: bulkhead check " + name + " && bulkhead run " + name);
    }

    private static Path freeName() {
        Path file = Path.of("job.yaml");
        for (int number = 2; Files.exists(file, LinkOption.NOFOLLOW_LINKS); number++) {
            file = Path.of("job-" + number + ".yaml");
        }
        return file;
    }
}
