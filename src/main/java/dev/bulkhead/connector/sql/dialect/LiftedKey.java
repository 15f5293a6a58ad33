package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names in the recorded SQL of a foreign key that is lifted, which have to follow the tables' changes. */
public record LiftedKey(TablePath child, List<String> columns, TablePath parent, List<String> parentColumns) {
    private static final String NAME = "\"(?:[^\"]|\"\")*+\"|`(?:[^`]|``)*+`|[^\\s\"`.,()]++";
    private static final String NAMES = "((?:(?:" + NAME + ")(?:, |\\.)?)++)";
    private static final Pattern ONE_NAME = Pattern.compile(NAME);
    private static final Pattern CLAUSE =
            Pattern.compile("FOREIGN KEY \\(" + NAMES + "\\) REFERENCES " + NAMES + " ?\\(" + NAMES + "\\)");

    /** Empty if the SQL has no such clause as Bulkhead or a catalog writes. */
    public static Optional<LiftedKey> in(String sql, TablePath child, TablePath parent) {
        return CLAUSE.matcher(sql)
                .results()
                .findFirst()
                .map(clause -> new LiftedKey(child, names(clause.group(1)), parent, names(clause.group(3))));
    }

    /** The same where the SQL has the parent's whole name. */
    public static Optional<LiftedKey> in(String sql, TablePath child) {
        return CLAUSE.matcher(sql).results().findFirst().flatMap(clause -> {
            List<String> path = names(clause.group(2));
            return in(sql, child, new TablePath(path.size() > 1 ? path.get(0) : "", path.get(path.size() - 1)));
        });
    }

    private static List<String> names(String list) {
        return ONE_NAME.matcher(list)
                .results()
                .map(name -> unquote(name.group()))
                .toList();
    }

    private static String unquote(String name) {
        String mark = name.substring(0, 1);
        return "\"`".contains(mark) ? name.substring(1, name.length() - 1).replace(mark + mark, mark) : name;
    }

    /** The SQL with these names in its clause. */
    public String into(String sql, Identifiers names) {
        return CLAUSE.matcher(sql)
                .replaceFirst(Matcher.quoteReplacement("FOREIGN KEY (" + names.list(columns) + ") REFERENCES "
                        + names.quote(parent) + " (" + names.list(parentColumns) + ")"));
    }

    /** {@code column} tells the column by its name. */
    public Optional<LiftedKey> without(TablePath table, Predicate<String> column) {
        boolean rests = (child.equals(table) && columns.stream().anyMatch(column))
                || (parent.equals(table) && parentColumns.stream().anyMatch(column));
        return rests ? Optional.empty() : Optional.of(this);
    }

    public LiftedKey renamed(TablePath table, Predicate<String> column, String name) {
        UnaryOperator<List<String>> rename =
                all -> all.stream().map(old -> column.test(old) ? name : old).toList();
        return new LiftedKey(
                child,
                child.equals(table) ? rename.apply(columns) : columns,
                parent,
                parent.equals(table) ? rename.apply(parentColumns) : parentColumns);
    }

    public LiftedKey moved(TablePath from, TablePath to) {
        return new LiftedKey(
                child.equals(from) ? to : child, columns, parent.equals(from) ? to : parent, parentColumns);
    }
}
