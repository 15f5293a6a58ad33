package dev.bulkhead.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes up one table's statements. It knows the columns and the ids that it has asked for, and never asks the server. */
final class Statements {
    private static final int ROWS_AT_ONCE = 1_000;

    private record Column(String name, Type type) {}

    private final SourceTable table;
    private final Dialect dialect;
    private final Random random;
    private final List<Column> columns = new ArrayList<>();
    private int names;
    private int ids;

    Statements(SourceTable table, Dialect dialect, Random random) {
        this.table = table;
        this.dialect = dialect;
        this.random = random;
        table.shape().types().forEach(type -> columns.add(new Column(newName(), type)));
    }

    SourceTable table() {
        return table;
    }

    /** The table, and then its first rows. */
    List<String> creation() {
        String key = table.shape().key();
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE " + table.name()
                + " (id bigint NOT NULL, n int NOT NULL, note varchar(60), narrow decimal(11,1)"
                + each(column -> column.name() + " " + column.type().in(dialect))
                + (key.isEmpty() ? ")" : ", PRIMARY KEY (" + key + "))")
                + dialect.pick(
                        "; ALTER TABLE " + table.name() + " OWNER TO " + Database.JOB_USER
                                + (key.isEmpty() ? ", REPLICA IDENTITY FULL" : ""),
                        ""));
        for (int left = table.shape().firstRows(); left > 0; left -= ROWS_AT_ONCE) {
            statements.add(insertion(Math.min(left, ROWS_AT_ONCE)));
        }
        return statements;
    }

    String change() {
        int draw = table.shape() == Shape.LEDGER ? 0 : random.nextInt(20);
        if (draw < 8) {
            return insertion(1 + random.nextInt(3));
        }
        String where = " WHERE id = " + (1 + ids - (int) Math.ceil(ids * Math.pow(1 - random.nextDouble(), 2)));
        if (draw < 15) {
            Column column = anyColumn();
            return "UPDATE " + table.name() + " SET " + column.name() + " = " + value(column) + where;
        }
        return draw < 17
                ? "UPDATE " + table.name() + " SET id = " + ++ids + where
                : "DELETE FROM " + table.name() + where;
    }

    /** A truncation, or a column that is added, dropped, renamed or widened. */
    String upheaval() {
        int draw = random.nextInt(6);
        Column column = anyColumn();
        String alter = "ALTER TABLE " + table.name();
        if (draw == 0) {
            return "TRUNCATE TABLE " + table.name();
        } else if (draw == 1 && columns.size() > 1) {
            columns.remove(column);
            return alter + " DROP COLUMN " + column.name();
        } else if (draw == 2) {
            Column renamed = new Column(newName(), column.type());
            columns.set(columns.indexOf(column), renamed);
            return alter + " RENAME COLUMN " + column.name() + " TO " + renamed.name();
        } else if (draw <= 4 && column.type().wider().isPresent()) {
            Type wider = column.type().wider().get();
            columns.set(columns.indexOf(column), new Column(column.name(), wider));
            return alter
                    + dialect.pick(" ALTER COLUMN " + column.name() + " TYPE ", " MODIFY " + column.name() + " ")
                    + wider.in(dialect);
        }
        Type type = List.of(Type.INT, Type.WORD, Type.DECIMAL, Type.DATE).get(random.nextInt(4));
        Column added = new Column(newName(), type);
        columns.add(added);
        return alter + " ADD COLUMN " + added.name() + " " + type.in(dialect)
                + (random.nextBoolean() ? " DEFAULT " + type.value(random, dialect) : "");
    }

    private String insertion(int count) {
        StringJoiner rows = new StringJoiner(", ");
        for (int made = 0; made < count; made++) {
            String note = ids == 0 ? "'" + FreshCopies.firstRowOf(table.name()) + "'" : "NULL";
            String row = "(" + ++ids + ", " + random.nextInt(5) + ", " + note + each(this::value) + ")";
            rows.add(row);
            if (table.shape().key().isEmpty() && random.nextInt(5) == 0) {
                rows.add(row);
            }
        }
        return "INSERT INTO " + table.name() + " (id, n, note" + each(Column::name) + ") VALUES " + rows;
    }

    private String each(Function<Column, String> part) {
        return columns.stream().map(column -> ", " + part.apply(column)).collect(Collectors.joining());
    }

    private String value(Column column) {
        return random.nextInt(10) == 0 ? "NULL" : column.type().value(random, dialect);
    }

    private Column anyColumn() {
        return columns.get(random.nextInt(columns.size()));
    }

    private String newName() {
        return "c" + ++names;
    }
}
