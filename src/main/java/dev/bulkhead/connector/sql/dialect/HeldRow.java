package dev.bulkhead.connector.sql.dialect;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Digests the row that a target holds, so that it can later be told whether someone has changed it. */
public final class HeldRow {

    private static final Pattern TRAILING_ZEROS = Pattern.compile("\\.0+(?!\\d)|(\\.\\d*[1-9])0+(?!\\d)");

    private HeldRow() {}

    /**
     * The query for the rows that the target takes to have a key.
     *
     * @param value the SQL for the key's value at a position of the plan
     */
    public static String query(
            WritePlan plan, Identifiers names, String from, IntFunction<String> value, boolean lock) {
        List<String> columns = plan.columnNames();
        return "SELECT " + names.list(columns) + " FROM " + from + " WHERE "
                + plan.key().stream()
                        .map(name -> names.quote(name) + " = " + value.apply(columns.indexOf(name)))
                        .collect(joining(" AND "))
                + (lock ? " FOR UPDATE" : "");
    }

    public static Optional<List<String>> find(Connection connection, String query, WritePlan plan, RowCursor wanted)
            throws SQLException {
        try (Statement statement = Sql.plain(connection);
                ResultSet found = statement.executeQuery(query)) {
            return among(found, plan, wanted);
        }
    }

    /** The first of the query's rows whose key is the wanted one to the letter, which a case-blind column does not promise. */
    public static Optional<List<String>> among(ResultSet found, WritePlan plan, RowCursor wanted) throws SQLException {
        while (found.next()) {
            List<String> digests = new ArrayList<>();
            boolean same = true;
            for (int at = 0; at < plan.columns().size(); at++) {
                TargetColumn column = plan.columns().get(at);
                Kind kind = column.type().kind();
                String value = read(found, at + 1, kind);
                if (kind.isText() && plan.key().contains(column.name())) {
                    same &= normal(wanted.text(at), kind).equals(value);
                }
                digests.add(value == null ? "" : Digest.of(value));
            }
            if (same) {
                return Optional.of(digests);
            }
        }
        return Optional.empty();
    }

    private static @Nullable String read(ResultSet row, int column, Kind kind) throws SQLException {
        if (kind.isBytes()) {
            byte[] bytes = row.getBytes(column);
            return bytes == null ? null : HexFormat.of().formatHex(bytes);
        }
        String text = row.getString(column);
        return text == null ? null : normal(text, kind);
    }

    /** Widening a column is the usual way to mend a refusal, and must not look like a change to its values. */
    public static String normal(String text, Kind kind) {
        if (kind.isNumber() || kind.isDated() || kind == Kind.TIME || kind == Kind.DURATION) {
            return TRAILING_ZEROS.matcher(text).replaceFirst("$1");
        }
        int end = text.length();
        while (kind == Kind.CHAR && end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
