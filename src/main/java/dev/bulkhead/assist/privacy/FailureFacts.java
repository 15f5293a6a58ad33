package dev.bulkhead.assist.privacy;

import dev.bulkhead.model.Printable;
import dev.bulkhead.model.TableFailure;
import java.util.Collection;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a model may be told of a failure. A message or a hint can quote a row anywhere and in any language, so neither
 * is passed on, not even in part.
 */
public final class FailureFacts {
    private static final int MAX_COLUMNS = 50;
    private static final int MAX_NAME = 300;
    private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");
    private static final Pattern IDENTIFIER = Pattern.compile("[\\w.$-]{1,200}");

    private FailureFacts() {}

    /** The {@code columns} have to come from a catalog, and not from the failure's message. */
    public static String of(TableFailure failure, Collection<String> columns) {
        StringJoiner lines = new StringJoiner("\n");
        lines.add("table: " + quoted(failure.table().toString()));
        lines.add("phase: " + failure.phase().name().toLowerCase(Locale.ROOT));
        add(lines, "connector", failure.pluginName(), IDENTIFIER);
        add(lines, "error class", failure.exceptionClass(), IDENTIFIER);
        add(lines, "SQLSTATE", failure.sqlState(), SQL_STATE);
        if (!columns.isEmpty()) {
            lines.add("columns: "
                    + String.join(
                            ", ",
                            columns.stream()
                                    .limit(MAX_COLUMNS)
                                    .map(FailureFacts::quoted)
                                    .toList()));
        }
        return lines.add("target partly written: " + failure.partial()).toString();
    }

    private static void add(StringJoiner lines, String label, @Nullable String value, Pattern allowed) {
        if (value != null && allowed.matcher(value).matches()) {
            lines.add(label + ": " + value);
        }
    }

    private static String quoted(String name) {
        String cut = name.substring(0, Math.min(name.length(), MAX_NAME));
        return '"' + Printable.of(cut.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
