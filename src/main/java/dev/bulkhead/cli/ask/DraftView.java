package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.draft.Outcome;
import dev.bulkhead.cli.output.FailureGroups;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.errand.Prediction;
import java.util.List;

/** Shows what came of a request. Standard output gets a valid job file, and nothing else. */
final class DraftView {

    private DraftView() {}

    static void show(Outcome outcome, Terminal terminal) {
        if (outcome instanceof Outcome.Valid valid) {
            terminal.print(valid.yaml().lines().toList());
            notes(valid, terminal);
        } else if (outcome instanceof Outcome.Invalid invalid) {
            List<String> lines = invalid.yaml().lines().toList();
            for (int at = 0; at < lines.size(); at++) {
                String number = Integer.toString(at + 1);
                terminal.printError(" ".repeat(Math.max(0, 4 - number.length())) + number + " | " + lines.get(at));
            }
            terminal.printError("error: This draft is not valid. It has "
                    + Words.count(invalid.mistakes().size(), "mistake") + ":");
            Words.first(invalid.mistakes()).forEach(mistake -> terminal.printError("  " + mistake));
        } else if (outcome instanceof Outcome.Question question) {
            quote(question.text(), terminal);
        }
    }

    /** All but the file. */
    static void notes(Outcome.Valid valid, Terminal terminal) {
        quote(valid.remark(), terminal);
        valid.warnings().forEach(warning -> terminal.printError("warning: " + warning));
        if (!valid.unset().isEmpty()) {
            terminal.printError("The file needs these environment variables: " + String.join(", ", valid.unset()));
        }
        valid.prediction()
                .ifPresentOrElse(
                        prediction -> predicted(prediction, terminal),
                        () -> terminal.printError("The file is valid. It was not checked against the databases."));
    }

    private static void predicted(Prediction prediction, Terminal terminal) {
        if (prediction.error() != null) {
            terminal.printError("error: The file is valid, but its check failed. " + prediction.error());
            return;
        }
        if (!prediction.leftBehind().isEmpty()) {
            Words.list("Will not arrive: ", Words.first(prediction.leftBehind()))
                    .forEach(terminal::printError);
        }
        if (!prediction.failures().isEmpty()) {
            FailureGroups.describe(prediction.failures(), "would fail").forEach(terminal::printError);
        }
        terminal.printError("The file is valid, and "
                + Words.number(prediction.tables() - prediction.failures().size()) + " of "
                + Words.count(prediction.tables(), "table") + " would be ready. Nothing was changed.");
    }

    /** Each line is marked, so that a model cannot speak in Bulkhead's name. */
    private static void quote(String words, Terminal terminal) {
        words.lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> terminal.printError("model: " + line.replace('\t', ' ')));
    }
}
