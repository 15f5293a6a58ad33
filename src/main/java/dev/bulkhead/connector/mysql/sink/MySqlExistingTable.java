package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A MySQL table that is already there. */
final class MySqlExistingTable implements ExistingTable {
    private final CatalogTable table;
    private final String name;
    private final ServerFacts facts;
    private final boolean mayStage;
    private final ForeignKeys foreignKeys;
    private final Consumer<TablePath> onStaging;

    MySqlExistingTable(
            CatalogTable table,
            ServerFacts facts,
            boolean mayStage,
            ForeignKeys foreignKeys,
            Consumer<TablePath> onStaging) {
        this.table = table;
        this.name = Syntax.NAMES.quote(table.path());
        this.facts = facts;
        this.mayStage = mayStage;
        this.foreignKeys = foreignKeys;
        this.onStaging = onStaging;
    }

    @Override
    public List<TargetColumn> columns() {
        return table.columns().stream().map(CatalogColumn::asTarget).toList();
    }

    @Override
    public List<String> primaryKey() {
        return table.primaryKey().map(Index::columns).orElse(List.of());
    }

    @Override
    public boolean rollsBack() {
        return table.isTransactional();
    }

    /** Below lock mode 2, a load holds the auto-increment counter and the others would only wait for it. */
    @Override
    public boolean acceptsChunks() {
        boolean counted = table.columns().stream().anyMatch(CatalogColumn::isAutoIncrement);
        return mayStage && table.isTransactional() && (!counted || facts.number("innodb_autoinc_lock_mode") == 2);
    }

    @Override
    public void check(Connection connection, boolean deletes) throws SQLException {
        Privileges.require(connection, "INSERT INTO " + name + " () VALUES ()");
        if (deletes) {
            Privileges.require(connection, "DELETE FROM " + name);
        }
    }

    /** The session ignores foreign keys anyway. MariaDB can also tell at once whether the table is locked. */
    @Override
    public void unlink(Connection connection) throws SQLException {
        foreignKeys.noteUnchecked(table.path());
        Sql.execute(connection, "SET innodb_lock_wait_timeout = 1");
        if (facts.mariaDb()) {
            Sql.execute(connection, "SET STATEMENT lock_wait_timeout = 0 FOR SELECT 1 FROM " + name + " LIMIT 0");
        }
    }

    @Override
    public void clear(Connection connection) throws SQLException {
        Sql.execute(connection, "DELETE FROM " + name);
    }

    @Override
    public OwnValues.Stash clearKeeping(Connection connection, OwnValues values) throws SQLException {
        OwnValues.Stash stash = MySqlStash.of(connection, table, columns(), values);
        clear(connection);
        return stash;
    }

    @Override
    public void createStaging(Connection connection, TablePath staging, List<String> columns) throws SQLException {
        Sql.execute(
                connection,
                "CREATE TABLE " + Syntax.NAMES.quote(staging) + " (" + table.definitions(columns)
                        + (rollsBack() ? "" : table.constraintsOn(columns)) + ") ENGINE = InnoDB");
        adoptStaging(staging);
    }

    @Override
    public void adoptStaging(TablePath staging) {
        onStaging.accept(staging);
    }

    @Override
    public void moveIn(Connection connection, TablePath staging, List<String> columns) throws SQLException {
        String list = Syntax.NAMES.list(columns);
        Sql.execute(
                connection,
                "INSERT INTO " + name + " (" + list + ") SELECT " + list + " FROM " + Syntax.NAMES.quote(staging));
    }

    /** InnoDB has already moved the counter past the loaded values. */
    @Override
    public void settle(Connection connection) throws SQLException {
        Sql.execute(connection, "ANALYZE TABLE " + name);
    }

    @Override
    public void catchUp(Connection connection) {
        foreignKeys.noteUnchecked(table.path());
    }

    @Override
    public boolean hasIndexOn(List<String> columns) {
        return table.indexes().stream()
                .anyMatch(index -> !index.columns().isEmpty()
                        && columns.contains(index.columns().get(0)));
    }

    @Override
    public boolean isUniqueOn(List<String> columns) {
        return table.indexes().stream()
                .anyMatch(
                        index -> index.unique() && !index.columns().isEmpty() && columns.containsAll(index.columns()));
    }

    @Override
    public RowEditor editor(Connection connection, ChangePlan plan) throws SQLException {
        if (connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .getContext()
                .getConf()
                .useAffectedRows()) {
            throw new Refusal(
                    Scope.FATAL,
                    "with useAffectedRows, a row that an update leaves as it is would pass for missing",
                    "Remove useAffectedRows from the sink's URL");
        }
        return new MySqlEditor(connection, plan, table, facts, hasIndexOn(plan.identityNames()));
    }

    /** InnoDB keeps the counter past the table's own values. */
    @Override
    public void advanceCounters(Connection connection, Map<String, Long> handedOut) throws SQLException {
        for (CatalogColumn column : table.columns()) {
            long wanted = column.isAutoIncrement() ? handedOut.getOrDefault(column.name(), 0L) : 0;
            if (wanted > table.storage().lastId().orElse(0)) {
                Sql.execute(
                        connection, "ALTER TABLE " + name + " AUTO_INCREMENT = " + Long.toUnsignedString(wanted + 1));
            }
        }
    }
}
