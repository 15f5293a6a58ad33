package dev.bulkhead.cli.status;

import dev.bulkhead.cli.output.FailureGroups;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.PastRun;
import dev.bulkhead.state.StatusJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Prints runs and their tables, holding one run's tables at a time. */
record HistoryView(Terminal terminal, Tables tables) {
    private static final int SLOWEST = 10;
    private static final String RUN_ROW = "%5s  %-20s  %-7s  %-8s  %13s  %6s  %14s  %12s";
    private static final String TABLE_ROW = "%-11s  %14s  %9s  %12s  %s";
    private static final String TIME_ROW = "%5s  %-20s  %s";
    private static final String TABLE_HEAD = row(TABLE_ROW, "STATE", "ROWS", "SET ASIDE", "TIME", "TABLE");

    /** The tables of a run that are to be shown. */
    interface Tables {
        List<TableStatus> of(PastRun run) throws IOException;
    }

    void overview(List<PastRun> runs) throws IOException {
        list(runs);
        PastRun last = runs.get(runs.size() - 1);
        List<TableStatus> all = tables.of(last);
        List<TableStatus> shown = all.stream()
                .sorted(Comparator.comparing((TableStatus table) -> table.failure() == null)
                        .thenComparing(TableStatus::elapsed, Comparator.reverseOrder()))
                .limit(SLOWEST)
                .toList();
        if (!shown.isEmpty()) {
            terminal.print(List.of("", "Run " + last.number() + ", failed and slowest tables first:", TABLE_HEAD));
            terminal.print(shown.stream().map(HistoryView::describe).toList());
        }
        if (all.size() > shown.size()) {
            terminal.print("and " + Words.number(all.size() - shown.size()) + " more: see --run " + last.number()
                    + ", or --tables GLOB for some tables in every run");
        }
    }

    void oneRun(PastRun run) throws IOException {
        list(List.of(run));
        List<TableStatus> all = tables.of(run);
        if (!all.isEmpty()) {
            terminal.print(List.of("", TABLE_HEAD));
            terminal.print(all.stream().map(HistoryView::describe).toList());
        }
        List<TableFailure> failures =
                all.stream().map(TableStatus::failure).filter(Objects::nonNull).toList();
        if (!failures.isEmpty()) {
            terminal.print("");
            terminal.print(FailureGroups.describe(failures, "failed"));
        }
    }

    void tablesOverTime(List<PastRun> runs) throws IOException {
        boolean any = false;
        for (PastRun run : runs) {
            for (TableStatus table : tables.of(run)) {
                if (!any) {
                    terminal.print(row(TIME_ROW, "RUN", "STARTED", TABLE_HEAD));
                    any = true;
                }
                terminal.print(row(TIME_ROW, run.number(), started(run), describe(table)));
            }
        }
        if (!any) {
            terminal.print("No such table is in the history's " + Words.count(runs.size(), "run"));
        }
    }

    /** One array, with a line for each run. */
    void json(List<PastRun> runs) throws IOException {
        terminal.print("[");
        for (int at = 0; at < runs.size(); at++) {
            PastRun run = runs.get(at);
            List<TableStatus> all = tables.of(run);
            String line = Json.line(json -> {
                run.writeFields(json);
                StatusJson.writeTables(all, json);
            });
            terminal.print(at + 1 < runs.size() ? line + "," : line);
        }
        terminal.print("]");
    }

    private void list(List<PastRun> runs) {
        terminal.print(row(RUN_ROW, "RUN", "STARTED", "KIND", "STATUS", "TABLES", "FAILED", "ROWS", "TIME"));
        for (PastRun run : runs) {
            PastRun.Totals totals = run.totals();
            terminal.print(row(
                    RUN_ROW,
                    run.number(),
                    started(run),
                    run.kind(),
                    run.died() ? "DIED" : run.status(),
                    Words.number(totals.done()) + "/" + Words.number(totals.tables()),
                    Words.number(totals.failed()),
                    Words.number(totals.rows()),
                    time(run.elapsed())));
            if (run.error() != null && !run.died()) {
                terminal.print("       error: " + run.error());
            }
        }
    }

    private static String describe(TableStatus table) {
        return row(
                TABLE_ROW,
                table.state(),
                Words.number(table.rowsWritten()),
                Words.number(table.deadLetters()),
                time(table.elapsed()),
                table.table());
    }

    /** Most small tables take less than the tenth of a second that other output stops at. */
    private static String time(Duration time) {
        return time.toSeconds() == 0 ? time.toMillis() + " ms" : Words.time(time);
    }

    private static Instant started(PastRun run) {
        return run.started().truncatedTo(ChronoUnit.SECONDS);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String row(String layout, Object... cells) {
        return String.format(Locale.ROOT, layout, cells);
    }
}
