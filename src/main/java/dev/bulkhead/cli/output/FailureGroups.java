package dev.bulkhead.cli.output;

import dev.bulkhead.engine.fault.Causes;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.List;

/** Failed tables, grouped by cause. */
public final class FailureGroups {

    private FailureGroups() {}

    /** The largest group first. Every table is named. */
    public static List<String> describe(List<TableFailure> failures, String verb) {
        return Causes.group(failures).stream()
                .flatMap(group -> describeGroup(group, verb).stream())
                .toList();
    }

    private static List<String> describeGroup(List<TableFailure> group, String verb) {
        TableFailure first = group.get(0);
        List<String> lines = new ArrayList<>();
        lines.add(Words.count(group.size(), "table") + " " + verb + " in "
                + first.phase().label() + " (" + first.pluginName()
                + (first.sqlState() == null ? "" : ", SQLSTATE " + first.sqlState()) + ")");
        lines.add("  " + first.table() + ": " + first.message());
        if (group.size() > 1) {
            lines.addAll(Words.list(
                    "  Likewise: ",
                    group.stream().skip(1).map(TableFailure::table).toList()));
        }
        List<TablePath> partial = group.stream()
                .filter(TableFailure::partial)
                .map(TableFailure::table)
                .toList();
        if (partial.isEmpty() || partial.size() == group.size()) {
            lines.add("  Target: " + (partial.isEmpty() ? "untouched" : "partial"));
        } else {
            lines.addAll(Words.list("  Target: untouched, but partial for ", partial));
        }
        lines.add("  Hint: " + first.hint());
        lines.add("");
        return lines;
    }
}
