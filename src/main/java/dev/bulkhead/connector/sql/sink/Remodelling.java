package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.plugin.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Brings one {@link SchemaChange} to a target, as {@link Sink#applySchemaChange} describes. */
final class Remodelling {
    private final SinkDialect dialect;
    private final Alterations ddl;
    private final Remodeller remodeller;
    private final TableSchema table;
    private final Destination destination;
    private final TablePath target;
    private final HeldColumns held;

    private Remodelling(SinkDialect dialect, Alterations ddl, TableSchema table) throws SQLException {
        this.dialect = dialect;
        this.ddl = ddl;
        this.remodeller = dialect.remodeller(ddl, table);
        this.table = table;
        this.destination = ddl.destination();
        this.target = destination.target();
        this.held = new HeldColumns(remodeller, table, destination, dialect.identifiers());
    }

    /** The target, or for a renaming the former one, has to be a table. Commits; the caller then looks the target up again. */
    static void apply(
            Workshop shop, Connection connection, SchemaChange change, TableSchema table, Destination destination)
            throws SQLException {
        Alterations ddl = new Alterations(
                shop.dialect(),
                same -> shop.journal().commit(same, Step.ALTER, Edit.NONE),
                shop.warnings(),
                connection,
                destination);
        ddl.commit();
        Remodelling remodelling = new Remodelling(shop.dialect(), ddl, table);
        try {
            remodelling.apply(change);
        } catch (Refusal refusal) {
            Evidence found = refusal.evidence();
            if (found.cause() == Cause.SCHEMA_CHANGE || found.cause() == Cause.CHANGE_REFUSED) {
                throw refusal.showing(found.in(remodelling.columnsOf(change)));
            }
            throw refusal;
        }
        ddl.commit();
    }

    /** The column that is added, renamed, dropped or retyped, and whether the target's values are safe from that. */
    private List<Evidence.Field> columnsOf(SchemaChange change) throws SQLException {
        if (change instanceof SchemaChange.AddColumn add) {
            return List.of(
                    field(add.column().name(), held.find(add.column().name()).isEmpty()));
        } else if (change instanceof SchemaChange.RenameColumn rename) {
            return List.of(field(rename.from(), true));
        } else if (change instanceof SchemaChange.DropColumn drop) {
            return List.of(field(drop.column().name(), false));
        } else if (change instanceof SchemaChange.AlterColumn alter && alter.retypes()) {
            return List.of(field(alter.after().name(), false));
        }
        return List.of();
    }

    private Evidence.Field field(String name, boolean lossless) throws SQLException {
        return new Evidence.Field(held.find(name).map(Column::name).orElse(held.nameOf(name)), "", lossless);
    }

    private void apply(SchemaChange change) throws SQLException {
        if (change instanceof SchemaChange.AddColumn add) {
            new ColumnAddition(ddl, held, wanted(add.column(), table)).apply(add.fill());
        } else if (change instanceof SchemaChange.AlterColumn alter) {
            alter(alter);
        } else if (change instanceof SchemaChange.DropColumn drop) {
            drop(drop.column().name());
        } else if (change instanceof SchemaChange.RenameColumn rename) {
            rename(rename.from(), rename.to());
        } else if (change instanceof SchemaChange.DropKey key) {
            dropKey(key.columns());
        } else if (change instanceof SchemaChange.AddKey key) {
            addKey(key.key());
        } else if (change instanceof SchemaChange.ExtendType type) {
            remodeller.extend(type.type());
        } else {
            renameTable(((SchemaChange.RenameTable) change).formerTarget());
        }
    }

    private WantedColumn wanted(Column column, TableSchema within) {
        return WantedColumn.of(column, within, destination, dialect);
    }

    private boolean isLenient() {
        return destination.evolution().behavior() == Evolution.Behavior.LENIENT;
    }

    private void alter(SchemaChange.AlterColumn change) throws SQLException {
        String name = change.after().name();
        Optional<Column> present = held.find(name);
        if (present.isEmpty()) {
            return;
        }
        WantedColumn after = wanted(change.after(), table);
        WantedColumn before = wanted(change.before().named(name), table);
        ColumnAspects column = new ColumnAspects(ddl, held, after);
        boolean required = remodeller.requires(after);
        if (change.changesNullability()
                && !required
                && !key().contains(present.get().name())) {
            column.allowNull();
        }
        if (change.retypes()) {
            new TypeChange(ddl, remodeller, before, after).apply(held.require(name), change.expendable(), isLenient());
        }
        if (change.changesNullability() && required && !isLenient()) {
            column.forbidNull();
        }
        if (change.changesGenerator()) {
            column.replaceGenerator(before);
        }
        if (change.changesGenerator() || (change.changesNullability() && required)) {
            column.count();
        }
    }

    private void drop(String name) throws SQLException {
        Optional<Column> column = held.find(name);
        if (column.isPresent() && isLenient()) {
            if (column.get().nullability() != Column.Nullability.NULLABLE) {
                remodeller.allowNull(column.get());
            }
            return;
        }
        if (column.isPresent()) {
            remodeller.drop(column.get());
        }
        remodeller.amendLiftedKeys(key -> key.without(target, other -> held.mayBe(name, other)));
    }

    private void rename(String from, String to) throws SQLException {
        Optional<Column> old = held.find(from);
        String name = held.nameOf(to);
        // A change of case alone matters only if the target spells the name as the source did.
        if (old.isPresent()
                && old.equals(held.find(to))
                && (!old.get().name().equals(held.nameOf(from))
                        || old.get().name().equals(name))) {
            return;
        }
        if (old.isPresent()) {
            remodeller.rename(old.get(), name);
        }
        remodeller.amendLiftedKeys(key -> Optional.of(key.renamed(target, other -> held.mayBe(from, other), name)));
    }

    private List<String> key() throws SQLException {
        return dialect.describe(ddl.connection(), target).primaryKey();
    }

    private boolean isKey(List<String> columns) throws SQLException {
        List<String> key = key();
        return key.size() == columns.size()
                && columns.stream().allMatch(column -> key.stream().anyMatch(part -> held.mayBe(column, part)));
    }

    /** A person is not asked to drop a key that would come back on the same columns. */
    private void dropKey(List<String> columns) throws SQLException {
        if (!columns.isEmpty() && isKey(columns) && !(ddl.areForbidden() && isKey(table.key()))) {
            remodeller.dropKey();
        }
    }

    private void addKey(Index key) throws SQLException {
        if (key().isEmpty()) {
            List<String> names = new ArrayList<>();
            for (String name : key.columns()) {
                readyForKey(name, key);
                names.add(held.require(name).name());
            }
            remodeller.addKey(key, names);
        } else if (!isKey(key.columns())) {
            ddl.leftOut("the new primary key", "the target has a key of its own");
            return;
        }
        for (Column column : table.columns()) {
            if (key.columns().contains(column.name()) && column.generator() instanceof Generator.Counter) {
                new ColumnAspects(ddl, held, wanted(column, table)).count();
            }
        }
    }

    /** Some databases index only so much of a text, and so have another type for it in a key. */
    private void readyForKey(String name, Index key) throws SQLException {
        Optional<Column> source = table.column(name);
        if (source.isPresent()) {
            Function<Optional<Index>, WantedColumn> under =
                    some -> wanted(source.get(), table.reshaped(table.columns(), some, table.prerequisites()));
            new TypeChange(ddl, remodeller, under.apply(Optional.empty()), under.apply(Optional.of(key)))
                    .apply(held.require(name), false, false);
        }
        Column column = held.require(name);
        if (column.nullability() == Column.Nullability.NULLABLE) {
            remodeller.forbidNull(column);
        }
    }

    private void renameTable(TablePath former) throws SQLException {
        if (!dialect.exists(ddl.connection(), target)) {
            remodeller.renameFrom(former);
        }
        remodeller.amendLiftedKeys(key -> Optional.of(key.moved(former, target)));
    }
}
