package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.draft.Drafting;
import dev.bulkhead.assist.draft.JobFiles;
import dev.bulkhead.assist.draft.Outcome;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.talk.Refusal;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.explain.ExplainCommand;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.run.CheckCommand;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.JobFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The commands about one conversation's job file. Each returns an exit code. */
final class ConversationJob {
    private final Call call;
    private final Drafting drafting;
    private final Redactor redactor;
    private final Steps steps;
    private final Predicate<String> confirm;
    private Optional<Stored> stored = Optional.empty();
    private Optional<Path> saved = Optional.empty();

    /** A file that stands for a draft while it has this text. The two differ for a file that was opened. */
    private record Stored(Path file, String text, String draft) {}

    ConversationJob(Call call, Drafting drafting, Redactor redactor, Steps steps, Predicate<String> confirm) {
        this.call = call;
        this.drafting = drafting;
        this.redactor = redactor;
        this.steps = steps;
        this.confirm = confirm;
    }

    /** A name as one types it to a shell, which is not there to expand it. */
    static Path path(String typed, Call call) {
        String name = typed.replaceFirst("^([\"'])(.+)\\1$", "$2");
        String home = call.environment().get("HOME");
        try {
            return name.startsWith("~/") && home != null ? Path.of(home, name.substring(2)) : Path.of(name);
        } catch (InvalidPathException e) {
            throw new Refusal("That is not a file name that this system can use");
        }
    }

    /** The draft has just been read from this file. */
    void openedFrom(Path file) {
        String draft = drafting.draft().orElse(null) instanceof Outcome.Valid valid ? valid.yaml() : "";
        stored = text(file).map(text -> new Stored(file, text, draft));
    }

    int show() {
        DraftView.show(draft(), call.terminal());
        return ExitCode.OK;
    }

    int check() throws IOException {
        Outcome.Valid draft = valid();
        Job job = job(usualFile());
        if (draft.cautious() && !agreesTo("Connect to check it?", draft)) {
            return declined("checked");
        }
        return steps.await(unused -> CheckCommand.check(job, new TextLog(call.terminal())));
    }

    int save(String name) throws IOException {
        Outcome.Valid draft = valid();
        Path file = name.isEmpty() ? usualFile() : path(name, call);
        if (!save(draft, file)) {
            return declined("saved");
        }
        saved = Optional.of(file);
        return ExitCode.OK;
    }

    /** A job runs from its file, since that is how the other commands find it. */
    int run() throws IOException {
        Outcome.Valid draft = valid();
        Path file = usualFile();
        Job job = job(file);
        String question = (holds(file, draft) ? "Run " + file : "Save it as " + file + " and run it")
                + (job.isEndless() ? ", until Ctrl-C?" : "?");
        if (!agreesTo(question, draft) || !(holds(file, draft) || save(draft, file))) {
            return declined("run");
        }
        return steps.take(cancellation -> {
            cancellation.defer();
            return execute(Stream.of("run"), file, draft.yaml(), cancellation);
        });
    }

    int explain() throws IOException {
        Stored last =
                stored.orElseThrow(() -> new Refusal("There is no saved job to explain; /run one, or /open its file"));
        Stream<String> options = Stream.of(ExplainCommand.SHOW_PROMPT, ExplainCommand.SHARE_NAMES)
                .filter(call.arguments()::hasMatchedOption);
        return steps.await(cancellation ->
                execute(Stream.concat(Stream.of("explain"), options), last.file(), last.text(), cancellation));
    }

    private int execute(Stream<String> command, Path file, String yaml, Cancellation cancellation) {
        return call.runner()
                .execute(
                        redactor.environmentFor(yaml),
                        cancellation,
                        Stream.concat(command, Stream.of("--", file.toString())).toArray(String[]::new));
    }

    private boolean agreesTo(String question, Outcome.Valid draft) {
        call.terminal().print(List.of("Source: " + draft.source(), "Sink:   " + draft.sink()));
        draft.warnings().forEach(warning -> call.terminal().print("warning: " + warning));
        return confirm.test(question);
    }

    private boolean save(Outcome.Valid draft, Path file) throws IOException {
        if (holds(file, draft)) {
            call.log().note(file + " is up to date");
            return true;
        }
        JobFiles.requireFit(file);
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        boolean forced = call.arguments().hasMatchedOption(AskCommand.FORCE)
                && Drafts.file(call, AskCommand.OUTPUT).equals(Optional.of(file));
        if (exists && !forced && !confirm.test(file + " exists, and differs. Replace it?")) {
            return false;
        }
        JobFiles.save(file, draft, exists);
        stored = Optional.of(new Stored(file, draft.yaml(), draft.yaml()));
        call.log().note("Saved " + file);
        List<String> held = redactor.held(draft.yaml());
        if (!held.isEmpty()) {
            call.log().note("It holds no secret. Outside this conversation, set " + String.join(", ", held));
        }
        return true;
    }

    /** Whether the file says what the draft does, whoever has edited it meanwhile. */
    private boolean holds(Path file, Outcome.Valid draft) {
        Optional<String> text = text(file);
        Optional<Stored> now = text.map(found -> new Stored(file, found, draft.yaml()));
        if (now.isEmpty() || !(now.equals(stored) || text.get().equals(draft.yaml()))) {
            return false;
        }
        stored = now;
        return true;
    }

    private static Optional<String> text(Path file) {
        try {
            return Files.isRegularFile(file) ? Optional.of(JobFile.text(file)) : Optional.empty();
        } catch (InvalidJobException unreadable) {
            return Optional.empty();
        }
    }

    private Path usualFile() {
        return saved.or(() -> Drafts.file(call, AskCommand.OUTPUT))
                .or(() -> stored.map(Stored::file))
                .orElseGet(() -> {
                    try {
                        String name = drafting.job("job").name();
                        return Path.of((name.matches("\\w[\\w-]*") ? name : "job") + ".yaml");
                    } catch (InvalidJobException variablesUnset) {
                        return Path.of("job.yaml");
                    }
                });
    }

    private Job job(Path file) {
        return drafting.job(String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", ""));
    }

    private Outcome draft() {
        return drafting.draft()
                .orElseThrow(() -> new Refusal("There is no job file yet. Say what to copy, or /open one"));
    }

    private Outcome.Valid valid() {
        if (draft() instanceof Outcome.Valid valid) {
            return valid;
        }
        throw new Refusal("The job file is not valid; /show lists its mistakes. Say how to mend them");
    }

    private int declined(String done) {
        call.log().note("Nothing was " + done);
        return ExitCode.MISTAKE;
    }
}
