package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a plan's rows are handed to the server, and how its answer is judged. */
final class RowForm {
    /** Notes about statement logging and about deprecated character sets, which concern no value. */
    private static final Set<Integer> HARMLESS = Set.of(1287, 1592);

    private final WritePlan plan;
    private final ValueForm[] values;
    private final boolean[] required;
    private final int[] enums;
    private final List<String> names;

    /** NULL is refused in the {@code required} columns: the server might make up an id or a time for it instead. */
    RowForm(WritePlan plan, Set<String> required) {
        this(plan, required, plan.columnNames());
    }

    private RowForm(WritePlan plan, Set<String> required, List<String> names) {
        this.names = names;
        this.plan = plan;
        this.values = plan.columns().stream()
                .map(column -> ValueForm.of(column, plan.format()))
                .toArray(ValueForm[]::new);
        this.required = new boolean[values.length];
        for (int at = 0; at < values.length; at++) {
            this.required[at] = required.contains(plan.columns().get(at).name());
        }
        this.enums = IntStream.range(0, values.length)
                .filter(at -> values[at].keepsErrorValue())
                .toArray();
    }

    int size() {
        return values.length;
    }

    List<String> names() {
        return names;
    }

    /** This form for a table whose columns are named {@code v0}, {@code v1}… */
    RowForm numbered() {
        List<Integer> all = IntStream.range(0, size()).boxed().toList();
        return new RowForm(
                plan,
                all.stream().filter(at -> required[at]).map(names::get).collect(Collectors.toSet()),
                all.stream().map(at -> "v" + at).toList());
    }

    ValueForm value(int column) {
        return values[column];
    }

    /** Says whether the value is NULL, or refuses the row if it must not be. */
    boolean admitsNull(RowCursor row, int column) {
        boolean isNull = row.isNull(column);
        if (isNull && required[column]) {
            throw plan.refuseNull(row, plan.columns().get(column).name(), "the target does not allow NULL");
        }
        return isNull;
    }

    String literal(RowCursor row, int column) {
        try {
            return admitsNull(row, column) ? "NULL" : values[column].literal(row.text(column));
        } catch (IllegalArgumentException misfit) {
            throw refuse(row, column, misfit);
        }
    }

    Refusal refuse(RowCursor row, int column, IllegalArgumentException misfit) {
        return plan.refuse(
                row,
                plan.columns().get(column).name(),
                "the value " + Excerpt.of(row.text(column)) + " " + misfit.getMessage(),
                null);
    }

    /** How many warnings the row causes although it is stored as it is. */
    int expectedWarnings(RowCursor row) {
        return expectedWarnings(row, 0);
    }

    /** The same if only the columns from this one on are stored. */
    int expectedWarnings(RowCursor row, int first) {
        int count = 0;
        for (int column : enums) {
            count += column >= first && row.start(column) == row.end(column) ? 1 : 0;
        }
        return count;
    }

    /** Throws the first warning in a result of {@code SHOW WARNINGS} that concerns a value. */
    static void requireHarmless(ResultSet warnings) throws SQLException {
        while (warnings.next()) {
            if (!HARMLESS.contains(warnings.getInt(2))) {
                throw new SQLWarning(warnings.getString(3), null, warnings.getInt(2));
            }
        }
    }

    /** Throws a warning of the last statement unless it had only the expected ones. */
    static void requireClean(Connection connection, long expected) throws SQLException {
        if (connection.unwrap(org.mariadb.jdbc.Connection.class).getContext().getWarning() == 0) {
            return;
        }
        List<SQLWarning> warnings = new ArrayList<>();
        Sql.query(
                connection,
                "SHOW WARNINGS",
                row -> warnings.add(new SQLWarning(row.getString(3), null, row.getInt(2))));
        long count =
                Long.parseLong(Sql.strings(connection, "SHOW COUNT(*) WARNINGS").get(0));
        List<SQLWarning> harmful = warnings.stream()
                .filter(warning -> !HARMLESS.contains(warning.getErrorCode()))
                .toList();
        if (count - (warnings.size() - harmful.size()) > expected) {
            throw harmful.isEmpty()
                    ? new SQLWarning("the server gave " + count + " warnings")
                    : harmful.get(expected == 0 ? 0 : harmful.size() - 1);
        }
    }
}
