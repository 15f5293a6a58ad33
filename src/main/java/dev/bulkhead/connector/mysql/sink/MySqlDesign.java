package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Creates a table with its primary key, by which InnoDB orders the rows, and adds the other indexes once it is full. */
final class MySqlDesign implements TableDesign {
    static final String COUNTER_RULE = "MySQL counts in one NOT NULL integer column, with which an index starts";

    private final TableSchema table;
    private final Destination destination;
    private final ColumnDesigns columns;
    private final IndexClauses indexes;
    private final boolean mariaDb;
    private final Swaps swaps;
    private final Warnings warnings;
    private final Consumer<String> warn;
    private final Optional<ColumnDesign> counter;
    private final Optional<Index> counterIndex;
    private final Set<String> withoutDefault = ConcurrentHashMap.newKeySet();

    private volatile boolean resumed;

    MySqlDesign(
            TableSchema table,
            Destination destination,
            ColumnDesigns columns,
            boolean mariaDb,
            Swaps swaps,
            Warnings warnings) {
        if (destination.target().schema().isEmpty()) {
            throw Refusal.ofTable(
                    "the sink's URL names no database", "Add the database to the sink's URL, or set sink.schema");
        }
        this.table = table;
        this.destination = destination;
        this.columns = columns;
        this.indexes = new IndexClauses(table, destination, columns.all());
        this.mariaDb = mariaDb;
        this.swaps = swaps;
        this.warnings = warnings;
        this.warn = message -> warnings.warn(table.path(), message);
        this.counter = columns.all().stream().filter(this::canCount).findFirst();
        this.counterIndex = counter.flatMap(this::indexLedBy).filter(table.indexes()::contains);
    }

    /** A table has at most one counter, and an index has to start with it. In a nullable column it would replace NULL. */
    private boolean canCount(ColumnDesign column) {
        return column.source().generator() instanceof Generator.Counter
                && column.source().nullability() == Column.Nullability.NOT_NULL
                && NativeType.parse(column.target().nativeType()).name().matches(".*int|integer")
                && indexLedBy(column).isPresent();
    }

    private Optional<Index> indexLedBy(ColumnDesign column) {
        return Stream.concat(
                        table.primaryKey().stream(), table.indexes().stream().filter(Index::portable))
                .filter(index -> index.columns().indexOf(column.source().name()) == 0)
                .findFirst();
    }

    @Override
    public List<TargetColumn> columns() {
        return columns.all().stream().map(ColumnDesign::target).toList();
    }

    @Override
    public boolean isTransactional() {
        return false;
    }

    @Override
    public boolean acceptsChunks() {
        return true;
    }

    @Override
    public void check(Connection connection) throws SQLException {
        Privileges.requireCreateIn(connection, destination.target().schema());
        warnOfLosses();
    }

    private void warnOfLosses() {
        columns.remarks().forEach(warn);
        table.omissions().stream()
                .filter(omission -> !omission.startsWith(Schemas.ON_UPDATE))
                .forEach(omission -> warn.accept("Left out: " + omission + "."));
        for (ColumnDesign column : columns.all()) {
            if (column.source().generator() instanceof Generator.Counter && !counter.equals(Optional.of(column))) {
                leftOut("the counter of column " + column.source().name(), COUNTER_RULE);
            }
        }
        if (!table.dialect().equals(Syntax.DIALECT)) {
            table.indexes().stream()
                    .filter(index -> !index.portable())
                    .forEach(index -> leftOut("index " + index.name(), "MySQL has no such index"));
            table.checks().forEach(check -> leftOut("check " + check.name(), "it is written for " + table.dialect()));
        }
    }

    @Override
    public void create(Connection connection, TablePath work) throws SQLException {
        withoutDefault.clear();
        resumed = false;
        try {
            createWithDefaults(connection, work);
        } catch (SQLException refused) {
            if (refused.getErrorCode() != Errors.UNKNOWN_DATABASE) {
                throw refused;
            }
            Sql.execute(connection, "CREATE DATABASE IF NOT EXISTS " + Syntax.NAMES.quote(work.schema()));
            createWithDefaults(connection, work);
        }
    }

    /** A default that this server does not understand should not cost the table. */
    private void createWithDefaults(Connection connection, TablePath work) throws SQLException {
        try {
            Sql.execute(connection, createTable(work, true));
            return;
        } catch (SQLException refused) {
            if (!Errors.isPermanent(refused)) {
                throw refused;
            }
        }
        Sql.execute(connection, createTable(work, false));
        Alteration defaults = new Alteration(connection, work, this::leftOut);
        for (ColumnDesign column : columns.all()) {
            String subject = "the default of column " + column.source().name();
            if (!column.defaultClause().isEmpty()
                    && !defaults.tryAlone(new Alteration.Step(subject, "MODIFY " + definition(column, true)))) {
                withoutDefault.add(column.source().name());
            }
        }
    }

    private String createTable(TablePath work, boolean withDefaults) {
        List<String> parts = new ArrayList<>();
        columns.all().forEach(column -> parts.add(definition(column, withDefaults)));
        table.primaryKey().ifPresent(key -> parts.add(indexes.primaryKey(key)));
        counterIndex.ifPresent(index -> parts.add(indexes.index(index)));
        String start = "";
        if (counter.isPresent()
                && counter.get().source().generator() instanceof Generator.Counter source
                && source.last().orElse(0) > 0) {
            start = " AUTO_INCREMENT = " + Long.toUnsignedString(source.last().getAsLong() + 1);
        }
        return "CREATE TABLE " + Syntax.NAMES.quote(work) + " (" + String.join(", ", parts)
                + ") ENGINE = InnoDB ROW_FORMAT = DYNAMIC COLLATE = "
                + (mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin") + start;
    }

    private String definition(ColumnDesign column, boolean withDefault) {
        boolean notNull = column.source().nullability() != Column.Nullability.NULLABLE && !mayGetNulls(column);
        return column.definition(notNull || table.key().contains(column.source().name()), withDefault)
                + (counter.equals(Optional.of(column)) ? " AUTO_INCREMENT" : "");
    }

    private boolean mayGetNulls(ColumnDesign column) {
        return column.source().nullability() == Column.Nullability.NOT_NULL_UNLESS_CONVERTED
                && !columns.keepsZeroDates()
                && !column.target().computed()
                && !table.key().contains(column.source().name());
    }

    @Override
    public boolean resumeCompletion() {
        resumed = true;
        return true;
    }

    @Override
    public void complete(Connection connection, TablePath work, boolean replace) throws SQLException {
        List<Alteration.Step> steps = new ArrayList<>();
        for (ColumnDesign column : columns.all()) {
            String name = column.source().name();
            if (mayGetNulls(column) && !holdsNull(connection, work, column)) {
                steps.add(new Alteration.Step(
                        "NOT NULL of column " + name,
                        "MODIFY " + column.definition(true, !withoutDefault.contains(name))));
            }
        }
        boolean own = table.dialect().equals(Syntax.DIALECT);
        for (Index index : table.indexes()) {
            if ((own || index.portable()) && !counterIndex.equals(Optional.of(index))) {
                steps.add(new Alteration.Step("index " + index.name(), "ADD " + indexes.index(index)));
            }
        }
        for (Check check : own ? table.checks() : List.<Check>of()) {
            steps.add(new Alteration.Step(
                    "check " + check.name(),
                    "ADD CONSTRAINT " + Syntax.NAMES.quote(destination.rename(check.name())) + " " + check.sql(),
                    Optional.of("ADD " + check.sql())));
        }
        new Alteration(connection, work, (subject, reason) -> leftOut(subject, warnings.quote(reason)))
                .apply(steps, resumed);
        Sql.execute(connection, "ANALYZE TABLE " + Syntax.NAMES.quote(work));
        TableSwap swap = new TableSwap(connection, work, destination.target());
        if (replace) {
            swaps.inTurn(connection, () -> swap.replace(warn));
        } else {
            swap.reveal();
        }
        warnOfLosses();
    }

    private static boolean holdsNull(Connection connection, TablePath work, ColumnDesign column) throws SQLException {
        String name = Syntax.NAMES.quote(column.target().name());
        return !Sql.strings(
                        connection,
                        "SELECT 1 FROM " + Syntax.NAMES.quote(work) + " WHERE " + name + " <=> NULL LIMIT 1")
                .isEmpty();
    }

    private void leftOut(String subject, String reason) {
        warn.accept("Left out: " + subject + " (" + reason + ").");
    }
}
