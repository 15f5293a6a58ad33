package dev.bulkhead.cli.explain;

import dev.bulkhead.assist.explain.Catalogs;
import dev.bulkhead.assist.explain.Commentary;
import dev.bulkhead.assist.explain.Explainer;
import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.ModelChoice;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.JobArguments;
import dev.bulkhead.cli.demo.DemoCommand;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.status.LatestReport;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateFolder;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One call of {@code explain}: finds the job's report, and prints what the rules and a model make of it. */
record Explaining(Call call) {
    private static final String DEMO = "demo";

    int run() throws IOException {
        File first = call.arguments().matchedPositionalValue(0, new File(""));
        List<String> others = call.arguments().matchedPositionalValue(1, List.of());
        if (first.getPath().equals(DEMO) && !first.isFile() && !StateFolder.holdsStatus(first.toPath())) {
            return DemoCommand.quietly(
                    call, (job, report) -> explain(report, Optional.of(job), others, Sequel.UNNAMED));
        }
        if (JobArguments.isUrl(first) && !others.isEmpty()) {
            Job copy = call.job().copy(false);
            Sequel sequel = new Sequel(call.job().naming(copy, true), true);
            return explain(
                    StateFolder.readStatus(copy.stateDir(), copy.name()),
                    Optional.of(copy),
                    others.subList(1, others.size()),
                    sequel);
        }
        Optional<JobReport> report = LatestReport.find(call, call.job().home());
        Optional<Job> job = call.job().hasFolder() ? Optional.empty() : job();
        return explain(
                report,
                job,
                others,
                job.map(known -> new Sequel(call.job().naming(known), false)).orElse(Sequel.UNNAMED));
    }

    /** Whoever asks need not have the job's passwords. */
    private Optional<Job> job() {
        try {
            return Optional.of(call.job().load());
        } catch (InvalidJobException invalid) {
            call.terminal()
                    .printError(
                            "warning: The job file cannot be used here, so only its state is read. bulkhead check says why.");
            return Optional.empty();
        }
    }

    private int explain(Optional<JobReport> report, Optional<Job> job, List<String> tables, Sequel sequel) {
        if (report.isEmpty()) {
            call.terminal()
                    .printError(
                            "error: The job has not run yet, so no table has failed. bulkhead check predicts which would.");
            return ExitCode.MISTAKE;
        }
        return explain(report.get(), job, tables, sequel);
    }

    private int explain(JobReport report, Optional<Job> job, List<String> tables, Sequel sequel) {
        Predicate<TablePath> chosen = chosen(call.patterns(tables), report);
        Explanation explanation;
        // Catalogs add only remedies, which no prompt holds.
        try (Catalogs catalogs = job.filter(any -> !has(ExplainCommand.OFFLINE) && !has(ExplainCommand.SHOW_PROMPT))
                .map(Catalogs::of)
                .orElseGet(Catalogs::offline)) {
            explanation = Explainer.explain(report, chosen, catalogs);
        }
        Terminal terminal = call.terminal();
        if (has(ExplainCommand.SHOW_PROMPT)) {
            showPrompt(explanation, job);
        } else if (call.wantsJson()) {
            terminal.print(ExplanationJson.of(
                    explanation, sequel, comment(explanation, job).map(Comment::text)));
        } else {
            // The rules' part does not wait for a model.
            terminal.print(ExplanationView.describe(explanation, sequel));
            comment(explanation, job)
                    .ifPresent(comment -> terminal.print(ExplanationView.comment(comment.model(), comment.text())));
        }
        return ExitCode.OK;
    }

    /** The source's default schema is not known here, so a name without a schema stands for any. */
    private Predicate<TablePath> chosen(List<TablePattern> patterns, JobReport report) {
        for (TablePattern pattern : patterns) {
            if (report.tables().stream()
                    .map(TableStatus::table)
                    .noneMatch(table -> pattern.matches(table, table.schema()))) {
                throw call.mistake(
                        report.job() + " has no table " + pattern + "; bulkhead status lists those that it has");
            }
        }
        return table ->
                patterns.isEmpty() || patterns.stream().anyMatch(pattern -> pattern.matches(table, table.schema()));
    }

    private record Comment(String model, String text) {}

    private Optional<Comment> comment(Explanation explanation, Optional<Job> job) {
        if (has(ExplainCommand.NO_MODEL) || explanation.findings().isEmpty()) {
            return Optional.empty();
        }
        ModelChoice choice = ModelChoice.from(call.environment(), call.terminal()::printError);
        if (choice instanceof ModelChoice.Invalid invalid) {
            doWithout(invalid.problem());
        } else if (choice instanceof ModelChoice.Chosen chosen) {
            Redactor redactor = redactor(job);
            try {
                String text = Commentary.ask(
                        Gate.sending(chosen.model(), redactor), explanation, has(ExplainCommand.SHARE_NAMES));
                return Optional.of(new Comment(chosen.name(), redactor.conceal(text)));
            } catch (ModelException failed) {
                doWithout(String.valueOf(failed.getMessage()));
            }
        }
        return Optional.empty();
    }

    private void doWithout(String reason) {
        call.terminal().printError("warning: No model has added to the explanation. " + reason);
    }

    private void showPrompt(Explanation explanation, Optional<Job> job) {
        if (has(ExplainCommand.NO_MODEL) || explanation.findings().isEmpty()) {
            call.terminal().printError("Nothing would be sent to a model.");
            return;
        }
        try {
            Commentary.ask(
                    Gate.showing(text -> call.terminal().print(text.lines().toList()), redactor(job)),
                    explanation,
                    has(ExplainCommand.SHARE_NAMES));
        } catch (Gate.Shown shown) {
            // That is how this gate says that it has sent nothing.
        } catch (ModelException refused) {
            doWithout(String.valueOf(refused.getMessage()));
        }
    }

    private Redactor redactor(Optional<Job> job) {
        Redactor redactor = new Redactor(call.environment());
        job.ifPresent(known -> redactor.know(known.secrets()));
        return redactor;
    }

    private boolean has(String option) {
        return call.arguments().hasMatchedOption(option);
    }
}
