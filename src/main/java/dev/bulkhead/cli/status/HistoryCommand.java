package dev.bulkhead.cli.status;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.state.History;
import dev.bulkhead.state.PastRun;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code history}: the job's runs, one run's tables, or some tables over all runs. */
public final class HistoryCommand implements Command {
    private static final String RUN = "--run";

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "history",
                        "Lists a job's runs, and each table's rows and time.",
                        "The job file, or its state folder.")
                .addOption(OptionSpec.builder(RUN)
                        .paramLabel("NUMBER")
                        .type(String.class)
                        .description("Shows all tables of one run: its number, or last.")
                        .build())
                .addOption(Syntax.tablesOption(
                        "Shows these tables in every run, such as orders or 'sales.*'. May be repeated."))
                .addOption(Syntax.json());
    }

    @Override
    public int run(Call call) throws IOException {
        StoreSpec spec = call.job().store();
        Predicate<TablePath> chosen = chosenTables(call);
        try (StateStore store = spec.reader()) {
            History history = new History(store);
            List<PastRun> runs = chosenRuns(history.runs(), call);
            HistoryView view = new HistoryView(
                    call.terminal(),
                    run -> history.tables(run).stream()
                            .filter(table -> chosen.test(table.table()))
                            .toList());
            if (call.wantsJson()) {
                view.json(runs);
            } else if (runs.isEmpty()) {
                call.terminal()
                        .print(spec.job() + " has no history "
                                + (spec.server().isPresent() ? "at state.url" : "in " + spec.folder()));
            } else if (call.arguments().hasMatchedOption(RUN)) {
                view.oneRun(runs.get(0));
            } else if (call.arguments().hasMatchedOption(Syntax.TABLES)) {
                view.tablesOverTime(runs);
            } else {
                view.overview(runs);
            }
        }
        return ExitCode.OK;
    }

    private static List<PastRun> chosenRuns(List<PastRun> runs, Call call) {
        if (!call.arguments().hasMatchedOption(RUN)) {
            return runs;
        }
        if (runs.isEmpty()) {
            throw call.mistake("The history holds no run");
        }
        long last = runs.get(runs.size() - 1).number();
        String typed = call.arguments().matchedOptionValue(RUN, "");
        String number = typed.equalsIgnoreCase("last") ? Long.toString(last) : typed;
        return List.of(runs.stream()
                .filter(run -> Long.toString(run.number()).equals(number))
                .findFirst()
                .orElseThrow(() -> call.mistake(RUN + " must be last, or a run that the history holds: from "
                        + runs.get(0).number() + " to " + last)));
    }

    /** The source's default schema is not known here, so a name without a schema stands for any. */
    private static Predicate<TablePath> chosenTables(Call call) {
        List<TablePattern> patterns = call.tablesOption();
        return table ->
                patterns.isEmpty() || patterns.stream().anyMatch(pattern -> pattern.matches(table, table.schema()));
    }
}
