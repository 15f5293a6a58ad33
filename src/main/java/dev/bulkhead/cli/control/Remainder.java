package dev.bulkhead.cli.control;

import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreSpec;
import dev.bulkhead.state.SummaryJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What a streaming job that has ended still owes its sink. */
final class Remainder {
    private Remainder() {}

    /** Lines that name it, or none if nothing is left. */
    static List<String> of(JobReport last, StoreSpec spec) throws IOException {
        List<String> lines = new ArrayList<>();
        lines.addAll(tables("In quarantine", last, table -> table.state() == TableState.QUARANTINED));
        lines.addAll(tables("Paused", last, table -> table.state() == TableState.PAUSED));
        lines.addAll(tables(
                "Not copied",
                last,
                table -> table.state() == TableState.PENDING || table.state() == TableState.COPYING));
        lines.addAll(tables(
                "With a backlog",
                last,
                table -> table.arrears().filter(owed -> owed.backlogBytes() > 0).isPresent()));
        try (StateStore store = spec.reader()) {
            // A worker's folder does not name the store that has a cluster's letters.
            long letters = Math.max(StoredLetter.countIn(store), last.workers().isEmpty() ? 0 : last.deadLetters());
            if (letters > 0) {
                lines.add("  " + Words.count(letters, "dead letter") + ". " + SummaryJson.LETTERS_HINT);
            }
        }
        return lines;
    }

    private static List<String> tables(String label, JobReport last, Predicate<TableStatus> owing) {
        List<TablePath> tables =
                last.tables().stream().filter(owing).map(TableStatus::table).toList();
        return tables.isEmpty() ? List.of() : Words.list("  " + label + ": ", tables);
    }
}
