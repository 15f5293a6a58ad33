package dev.bulkhead.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.jdbc.vendor.Defaults;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a created target gets once its rows are in. A part that the database refuses is left out, with a warning. */
final class Fittings {
    private interface Step {
        void run() throws SQLException;
    }

    private static final String FOREIGN = "it is in the source's own SQL";

    private final SinkContext sink;
    private final Ddl ddl;
    private final Identifiers names;
    private final TableSchema table;
    private final Destination destination;
    private final List<TargetColumn> targets;
    private final Optional<Column> identity;
    private final NewNames newNames;
    private final boolean own;

    /** @param identity the column that was created as an identity */
    Fittings(
            SinkContext sink,
            TableSchema table,
            Destination destination,
            List<TargetColumn> targets,
            Optional<Column> identity) {
        this.sink = sink;
        this.ddl = sink.ddl();
        this.names = sink.names();
        this.table = table;
        this.destination = destination;
        this.targets = targets;
        this.identity = identity;
        this.newNames = new NewNames(names, table, destination);
        this.own = sink.vendor().understands(table);
    }

    /** Warns of what is not even tried. */
    void warnOfOmissions() {
        table.omissions().forEach(omission -> sink.warnings().warn(table.path(), "Left out: " + omission + "."));
        for (Column column : table.columns()) {
            Generator generator = column.generator();
            if (generator instanceof Generator.Computed) {
                if (!own) {
                    leftOut("the formula of column " + column.name(), "its values are copied");
                }
            } else if (generator != null
                    && !identity.equals(Optional.of(column))
                    && defaultOf(column).isEmpty()) {
                leftOut(
                        "the default of column " + column.name(),
                        generator instanceof Generator.Counter ? "it cannot be an identity here" : FOREIGN);
            }
        }
        if (!own) {
            table.checks().forEach(check -> leftOut("check " + check.name(), FOREIGN));
            table.indexes().stream()
                    .filter(index -> !index.portable())
                    .forEach(index -> leftOut("index " + index.name(), FOREIGN));
        }
    }

    void finishColumns(Connection connection, TablePath work) throws SQLException {
        Map<String, Long> handedOut = new HashMap<>();
        boolean counts = false;
        for (Column column : table.columns()) {
            String name = newNames.of(column.name());
            Optional<String> sql = defaultOf(column);
            if (sql.isPresent()) {
                attempt("the default of column " + column.name(), false, () -> {
                    if (column.generator() instanceof Generator.Counter counter) {
                        ddl.run(
                                connection,
                                "CREATE SEQUENCE IF NOT EXISTS " + sequence(counter) + " " + counter.options());
                    }
                    ddl.run(connection, ddl.alter(work, name) + " SET DEFAULT " + sql.get());
                });
            }
            if (column.generator() instanceof Generator.Counter counter) {
                counts = true;
                counter.last().ifPresent(last -> handedOut.put(name, last));
            }
            if (column.nullability() == Column.Nullability.NOT_NULL_UNLESS_CONVERTED && !sink.isFollowed()) {
                attempt(
                        "NOT NULL of column " + column.name(),
                        false,
                        () -> ddl.run(connection, ddl.alter(work, name) + " SET NOT NULL"));
            }
        }
        if (counts) {
            attempt("the counter's position", false, () -> new Counters(sink).advance(connection, work, handedOut));
        }
    }

    Optional<String> defaultOf(Column column) {
        Generator generator = column.generator();
        if (own && generator instanceof Generator.Counter counter && counter.sequence() != null) {
            return Optional.of("NEXT VALUE FOR " + sequence(counter));
        } else if (own && generator instanceof Generator.Expression expression) {
            return Optional.of(newNames.in(expression.sql()));
        } else if (own && generator instanceof Generator.Now now) {
            return Optional.of(now.sql());
        }
        Kind target = targets.get(table.columns().indexOf(column)).type().kind();
        return generator == null
                ? Optional.empty()
                : Defaults.write(generator, column.type().kind(), target);
    }

    private String sequence(Generator.Counter counter) {
        return names.quote(destination
                .target()
                .sibling(newNames.of(requireNonNull(counter.sequence()).table())));
    }

    /** @param irrevocable whether the table has replaced an old one, so that it is too late to fail */
    void addIndexesAndChecks(Connection connection, TablePath on, boolean irrevocable) throws SQLException {
        for (Index index : table.indexes()) {
            if (own || index.portable()) {
                add(connection, "index", index.name(), irrevocable, name -> creation(on, name, index));
            }
        }
        if (own) {
            for (Check check : table.checks()) {
                add(
                        connection,
                        "check",
                        check.name(),
                        irrevocable,
                        name -> constraint(on, name, newNames.in(check.sql())));
            }
        }
        if (sink.vendor().isH2()) {
            attempt("statistics", irrevocable, () -> ddl.run(connection, "ANALYZE TABLE " + names.quote(on)));
        }
    }

    private String creation(TablePath on, String name, Index index) {
        String columns = "(" + newNames.list(index.columns()) + ")";
        if (!own) {
            // A foreign key can only point to a constraint, not to a bare unique index.
            return index.unique()
                    ? constraint(on, name, "UNIQUE " + columns)
                    : "CREATE INDEX " + names.quote(on.sibling(name)) + " ON " + names.quote(on) + " " + columns;
        }
        String sql = newNames.in(index.sql());
        if (index.constraint()) {
            return constraint(on, name, sql);
        }
        int columnList = sql.indexOf('(');
        return "CREATE " + sql.substring(0, columnList) + names.quote(on.sibling(name)) + " ON " + names.quote(on) + " "
                + sql.substring(columnList);
    }

    private String constraint(TablePath on, String name, String sql) {
        return ddl.alter(on) + " ADD CONSTRAINT " + names.quote(name) + " " + sql;
    }

    private void add(Connection connection, String noun, String name, boolean irrevocable, UnaryOperator<String> sql)
            throws SQLException {
        attempt(
                noun + " " + name,
                irrevocable,
                () -> ddl.runNamed(connection, destination.target(), destination.rename(name), sql));
    }

    private void attempt(String part, boolean irrevocable, Step step) throws SQLException {
        try {
            step.run();
        } catch (SQLException refused) {
            if (!irrevocable && Errors.mayPass(refused)) {
                throw refused;
            }
            leftOut(part, sink.warnings().quote(Errors.message(refused)));
        }
    }

    private void leftOut(String part, String reason) {
        sink.warnings().warn(table.path(), "Left out: " + part + " (" + reason + ").");
    }
}
