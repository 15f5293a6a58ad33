package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A SQL database as a sink: decides by the save modes how each table is loaded, and leaves the SQL to its dialect. */
public final class SqlSink implements Sink {

    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private final Server server;
    private final Warnings warnings;
    private final Arrivals arrivals;
    private final Map<TablePath, Occupant> occupants = new HashMap<>();
    private final Map<TablePath, MergedTarget> merged = new ConcurrentHashMap<>();
    private Optional<String> openingSql = Optional.empty();

    /** The pool's connections must not commit by themselves. Closing the sink closes the pool. */
    public SqlSink(ConnectionPool pool, SinkDialect dialect, Server server, Warnings warnings) {
        this.pool = pool;
        this.dialect = dialect;
        this.server = server;
        this.warnings = warnings;
        this.arrivals = new Arrivals(dialect, warnings);
    }

    static TablePath stagingFor(Destination destination, SinkDialect dialect) {
        return destination
                .target()
                .sibling(dialect.identifiers().internal(destination.source() + "\n" + destination.target()));
    }

    @Override
    public Server server() {
        return server;
    }

    @Override
    public void ping() throws SQLException {
        pool.ping();
    }

    @Override
    public TablePath fit(TablePath wanted) {
        return dialect.fit(wanted);
    }

    @Override
    public void inspect(List<Destination> destinations) throws SQLException {
        pool.transact(connection -> occupants.putAll(dialect.inspect(connection, destinations)));
        if (destinations.size() > 1) {
            // Run once per table, a statement that names its own tables would delete rows that have just arrived.
            openingSql = destinations.stream()
                    .filter(destination ->
                            destination.dataSaveMode().equals(Optional.of(DataSaveMode.CUSTOM_PROCESSING)))
                    .flatMap(destination -> destination.customSql().stream())
                    .filter(sql -> !sql.contains(Sql.TABLE_PLACEHOLDER))
                    .findFirst();
        }
    }

    @Override
    public void begin() throws SQLException {
        pool.transact(dialect::restoreConstraints);
        if (openingSql.isPresent()) {
            pool.transact(connection -> Sql.execute(connection, openingSql.orElseThrow()));
        }
    }

    @Override
    public TargetTable match(TableSchema table, Destination wanted) {
        Destination destination = openingSql.isPresent() ? wanted.withoutCustomSql() : wanted;
        Occupant occupant = occupants.get(destination.target());
        if (occupant instanceof Occupant.Other other) {
            return new RefusedTarget(Refusal.ofTable(
                    "the name " + destination.target() + " is held by a " + other.kind() + " at the sink",
                    "Drop or rename that " + other.kind() + ", or give the table another name with sink.table"));
        }
        Optional<ExistingTable> present =
                occupant instanceof Occupant.Table found ? Optional.of(found.table()) : Optional.empty();
        SchemaSaveMode mode = destination.schemaSaveMode();
        if (present.isEmpty()
                && (mode == SchemaSaveMode.ERROR_WHEN_SCHEMA_NOT_EXIST || mode == SchemaSaveMode.IGNORE)) {
            return new RefusedTarget(Refusal.ofTable(
                    "the target " + destination.target() + " does not exist, and " + mode + " does not create it",
                    "Create the table, or set sink.schema_save_mode: CREATE_SCHEMA_WHEN_NOT_EXIST"));
        }
        return destination.merged() ? intoMerged(table, destination, present) : intoOwn(table, destination, present);
    }

    private TargetTable intoOwn(TableSchema table, Destination destination, Optional<ExistingTable> present) {
        if (present.isEmpty() || destination.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA) {
            Load load = new NewTableLoad(dialect, table, destination, present);
            return target(table, destination, load, connection -> load);
        }
        ExistingTableLoad load = new ExistingTableLoad(dialect, table, destination, present.get());
        load.match().warnOfDoubts(warnings);
        List<String> key = load.plan().key();
        if (table.key().isEmpty() && !key.isEmpty() && load.rule().keepsOldRows()) {
            warnings.warn(
                    table.path(),
                    "Matched by the target's key (" + String.join(", ", key)
                            + "), which the source does not enforce. Source rows that share it may replace each other.");
        }
        if (load.rule().keepsOldRows()) {
            warnings.warn(
                    "APPEND_DATA updates and adds rows in targets that exist, and deletes nothing. DROP_DATA mirrors the source.");
        }
        return target(table, destination, load, connection -> load);
    }

    private TargetTable intoMerged(TableSchema table, Destination destination, Optional<ExistingTable> present) {
        warnings.warn(
                "The target " + destination.target()
                        + " merges several tables, so it is only upserted: rows with the same key replace each other, and no save mode deletes any.");
        MergedTarget shared = merged.computeIfAbsent(destination.target(), path -> new MergedTarget(dialect, present));
        return target(
                table,
                destination,
                shared.preview(table, destination),
                connection -> shared.enter(connection, table, destination));
    }

    private TargetTable target(TableSchema table, Destination destination, Load load, SqlTarget.Entry entry) {
        return new SqlTarget(
                pool,
                dialect,
                load,
                entry,
                arrived -> {
                    // These columns' types were not known, or not final, when the table was matched.
                    if (destination.merged()
                            || (arrived.creates() && NewTableLoad.overridesTypes(table, destination))) {
                        arrived.match().warnOfDoubts(warnings);
                    }
                    arrivals.add(table, destination, arrived);
                },
                message -> warnings.warn(table.path(), message));
    }

    @Override
    public void finish() throws SQLException {
        pool.ping();
        try {
            pool.transact(arrivals::addForeignKeys);
        } finally {
            pool.transact(dialect::restoreConstraints);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
