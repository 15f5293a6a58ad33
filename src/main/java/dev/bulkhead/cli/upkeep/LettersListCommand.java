package dev.bulkhead.cli.upkeep;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.letters.Letterbox;
import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;

/** {@code dead-letters list}: the rows that were set aside, and why. */
public final class LettersListCommand implements Command {

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "list", "Lists the rows that were set aside, and why.", "The job file, or its state folder.")
                .addOption(Syntax.json());
    }

    @Override
    public int run(Call call) throws IOException {
        Letterbox.Viewer viewer = letters -> {
            if (call.wantsJson()) {
                printJson(letters, call.terminal());
            } else {
                printText(letters, call.terminal());
            }
        };
        if (call.job().hasFolder()) {
            try (StateStore store = call.job().store().reader()) {
                Letterbox.list(store, viewer);
            }
            return ExitCode.OK;
        }
        try {
            Letterbox.list(call.job().load(), call.log(), viewer);
            return ExitCode.OK;
        } catch (Fault.Shared failure) {
            call.log().error(String.valueOf(failure.getMessage()));
            return ExitCode.FAILED;
        }
    }

    /** A letter a line, so that only one row at a time is in memory. */
    private static void printJson(List<StoredLetter> letters, Terminal terminal) throws Exception {
        terminal.print("[");
        for (int at = 0; at < letters.size(); at++) {
            DeadLetter letter = letters.get(at).letter();
            Optional<RowValues> row = letters.get(at).row();
            terminal.print(Json.line(json -> LetterJson.writeFields(letter, row, json))
                    + (at + 1 < letters.size() ? "," : ""));
        }
        terminal.print("]");
    }

    private static void printText(List<StoredLetter> letters, Terminal terminal) {
        Map<TablePath, List<DeadLetter>> byTable = letters.stream()
                .map(StoredLetter::letter)
                .collect(Collectors.groupingBy(DeadLetter::table, TreeMap::new, Collectors.toList()));
        byTable.forEach((table, own) -> {
            terminal.print(table + ": " + Words.count(own.size(), "dead letter"));
            own.forEach(letter -> terminal.print("  " + letter.time().truncatedTo(ChronoUnit.SECONDS) + "  "
                    + letter.reason().stage().label() + "  " + letter.reason().message()));
        });
        terminal.print(
                letters.isEmpty()
                        ? "No dead letters"
                        : "--json shows the rows. Mend them or their targets, then: bulkhead dead-letters replay JOB");
    }
}
