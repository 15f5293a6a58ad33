package dev.bulkhead.cli.upkeep;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.verify.Difference;
import dev.bulkhead.engine.verify.Findings;
import dev.bulkhead.engine.verify.TableVerdict;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.engine.verify.Verification;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** A verdict for people. Tables that are equal are only counted. */
record VerdictView(TextLog log) {

    static String progress(Verification.Progress progress) {
        return progress.total() == 0
                ? TextLog.CONNECTING
                : Words.number(progress.compared()) + "/" + Words.count(progress.total(), "table") + " compared"
                        + (progress.repaired() == 0 ? "" : ", " + Words.number(progress.repaired()) + " repaired");
    }

    /** {@code advice} is for differences that no repair was asked for. */
    void show(Verdict verdict, boolean repairs, String advice) {
        verdict.tables().forEach(this::show);
        log.findings(
                verdict.tables().stream()
                        .flatMap(table -> table.failure().stream())
                        .toList(),
                repairs ? "could not be compared or repaired" : "could not be compared");
        if (verdict.error() != null) {
            log.error(verdict.error());
        }
        if (!repairs && verdict.count(TableVerdict.Result.DIFFERENT) > 0) {
            log.note(advice);
        }
        if (verdict.count(TableVerdict.Result.BEHIND) > 0) {
            log.note("A table that is behind can be verified once bulkhead status shows it STREAMING, with little lag");
        }
        log.note(headline(verdict));
    }

    private void show(TableVerdict table) {
        String name = table.tables().get(0)
                + (table.tables().size() == 1
                        ? ""
                        : " and " + Words.count(table.tables().size() - 1, "more merged table"));
        Findings found = table.found();
        table.repaired()
                .ifPresent(
                        before -> list(name + (found.total() == 0 ? ": repaired " : ": before the repair, "), before));
        if (found.total() > 0) {
            list(name + (table.repaired().isPresent() ? ": still " : ": "), found);
            found.notes().forEach(note -> log.note("  " + note));
        }
        table.behind().ifPresent(reason -> log.note(name + ": not compared, because " + reason));
        if (found.changing() > 0) {
            log.note(name + ": " + Words.count(found.changing(), "row")
                    + " kept changing, and could be compared only in part");
        }
        if (found.unclaimed() > 0) {
            log.note(name + ": left out " + Words.count(found.unclaimed(), "row")
                    + " that only the target has, since they may lie outside what was compared");
        }
    }

    private void list(String heading, Findings findings) {
        log.note(heading
                + Arrays.stream(Difference.Sort.values())
                        .filter(sort -> findings.count(sort) > 0)
                        .map(sort -> Words.number(findings.count(sort)) + " " + sort.label())
                        .collect(joining(", "))
                + " (the source has " + Words.count(findings.rows(), "row") + ")");
        for (Difference.Sort sort : Difference.Sort.values()) {
            String label = String.format(Locale.ROOT, "  %-10s ", sort.label());
            long more = findings.count(sort);
            for (Difference difference : findings.named()) {
                if (difference.sort() == sort) {
                    more -= difference.rows();
                    log.note(label
                            + difference.keyText()
                            + (difference.rows() == 1 ? "" : " (" + Words.count(difference.rows(), "row") + ")")
                            + (difference.columns().isEmpty() ? "" : " in " + String.join(", ", difference.columns())));
                }
            }
            if (more > 0) {
                log.note(label + "and " + Words.number(more) + " more");
            }
        }
    }

    private static String headline(Verdict verdict) {
        long tables = verdict.tables().stream()
                .mapToLong(table -> table.tables().size())
                .sum();
        long rows = verdict.tables().stream()
                .mapToLong(table -> table.found().rows())
                .sum();
        return verdict.job() + " " + verdict.status() + ": " + Words.number(verdict.count(TableVerdict.Result.EQUAL))
                + " of " + Words.count(tables, "table") + " equal"
                + Stream.of(TableVerdict.Result.values())
                        .filter(result -> result != TableVerdict.Result.EQUAL && verdict.count(result) > 0)
                        .map(result -> ", " + Words.number(verdict.count(result)) + " "
                                + result.name().toLowerCase(Locale.ROOT))
                        .collect(joining())
                + "; " + Words.count(rows, "row") + " in " + Words.time(verdict.elapsed());
    }
}
