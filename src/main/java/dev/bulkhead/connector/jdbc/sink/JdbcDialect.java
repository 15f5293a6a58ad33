package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.H2Vendor;
import dev.bulkhead.connector.jdbc.vendor.JdbcEnd;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.connector.sql.dialect.Occupant;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.connector.sql.sink.SinkOptions;
import dev.bulkhead.connector.sql.sink.SqlSink;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The SQL of both connectors' sinks. */
public final class JdbcDialect implements SinkDialect {
    private final SinkContext sink;
    private final TargetNames targetNames;
    private final Set<TablePath> taken = ConcurrentHashMap.newKeySet();
    private final Set<TablePath> shared = ConcurrentHashMap.newKeySet();
    private volatile boolean flushes;

    JdbcDialect(SinkContext sink, TargetNames targetNames) {
        this.sink = sink;
        this.targetNames = targetNames;
    }

    @Override
    public String name() {
        return sink.vendor().name();
    }

    @Override
    public Identifiers identifiers() {
        return sink.names();
    }

    @Override
    public TablePath fit(TablePath wanted) {
        return targetNames.fit(wanted);
    }

    @Override
    public Map<TablePath, Occupant> inspect(Connection connection, List<Destination> destinations) throws SQLException {
        destinations.stream()
                .filter(destination -> destination.merged() && sink.vendor().isH2())
                .map(Destination::target)
                .forEach(sink.shared()::add);
        Map<TablePath, String> relations = sink.catalog().relations(connection);
        Map<TablePath, Occupant> occupants = new HashMap<>();
        List<Destination> existing = new ArrayList<>();
        for (Destination destination : destinations) {
            TablePath target = destination.target();
            String kind = relations.get(target);
            if (kind == null) {
                taken.remove(target);
            }
            if (Catalog.TABLE.equals(kind)) {
                existing.add(destination);
                taken.add(target);
                occupants.put(target, new Occupant.Table(describe(connection, target)));
            } else if (kind != null) {
                occupants.put(target, new Occupant.Other(kind));
            }
        }
        sink.lifted().plan(connection, existing);
        return occupants;
    }

    @Override
    public ExistingTable describe(Connection connection, TablePath table) throws SQLException {
        return new JdbcExistingTable(sink, connection, table);
    }

    @Override
    public TableDesign design(TableSchema table, Destination destination) {
        return new JdbcDesign(sink, table, destination, taken.contains(destination.target()));
    }

    @Override
    public Remodeller remodeller(Alterations ddl, TableSchema table) {
        return new JdbcRemodeller(sink, ddl, table);
    }

    @Override
    public void alter(Connection connection, String sql) throws SQLException {
        sink.shared().alter(connection, sql);
    }

    @Override
    public boolean passes(RowFormat format, List<Column> columns, List<String> key, boolean created) {
        return format.equals(H2Vendor.WITH_OFFSETS);
    }

    @Override
    public RowWriter writer(Connection connection, WritePlan plan) throws SQLException {
        return new JdbcWriter(connection, sink.vendor(), sink.names(), plan);
    }

    @Override
    public void drop(Connection connection, TablePath table) throws SQLException {
        sink.ddl().drop(connection, table);
    }

    @Override
    public void addForeignKey(Connection connection, TablePath table, ForeignKey key) throws SQLException {
        sink.ddl()
                .runNamed(
                        connection,
                        table,
                        key.name(),
                        name -> identifiers()
                                .addForeignKey(
                                        table,
                                        new ForeignKey(
                                                name,
                                                key.columns(),
                                                key.parent(),
                                                key.parentColumns(),
                                                key.matchFull()
                                                        && !sink.vendor().isH2(),
                                                key.onUpdate(),
                                                key.onDelete(),
                                                "")));
        if (!key.deferral().isEmpty() || (key.matchFull() && sink.vendor().isH2())) {
            sink.warnings()
                    .warn("Left out: DEFERRABLE and MATCH FULL of foreign key " + key.name() + " of " + table
                            + " (it is checked at once, column by column).");
        }
    }

    @Override
    public void restoreConstraints(Connection connection) throws SQLException {
        sink.lifted().restore(connection);
    }

    @Override
    public void reviewConstraints(Connection connection) throws SQLException {
        sink.lifted().review(connection);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return sink.vendor().isH2() ? Errors.ofH2(error) : Errors.ofStandard(error);
    }

    @Override
    public void expectChanges() {
        sink.expectChanges();
    }

    @Override
    public void share(List<Destination> all) {
        all.forEach(destination -> shared.add(destination.target()));
        sink.lifted().share(all);
    }

    /** Of two processes whose tables share one of H2's sequences, the slower may have set it back. */
    @Override
    public void noteOthersLoads(Connection connection) throws SQLException {
        if (sink.vendor().isH2()) {
            Map<TablePath, String> relations = sink.catalog().relations(connection);
            for (TablePath target : shared) {
                if (Catalog.TABLE.equals(relations.get(target))) {
                    describe(connection, target).catchUp(connection);
                }
            }
        }
    }

    /** H2 writes a commit to its file a moment later, unless an administrator tells it to do so now. */
    @Override
    public void makeDurable(Connection connection) throws SQLException {
        if (sink.vendor().isH2()
                && !Sql.strings(connection, "SELECT DATABASE_PATH()").isEmpty()) {
            flushes = !Sql.strings(
                            connection,
                            "SELECT 1 FROM INFORMATION_SCHEMA.USERS WHERE USER_NAME = CURRENT_USER AND IS_ADMIN")
                    .isEmpty();
            if (!flushes) {
                sink.warnings()
                        .warn(
                                "H2 delays writing its commits, so its crash may lose changes that the source no longer has. Connect as an administrator, or have one run SET WRITE_DELAY 0.");
            }
        }
    }

    @Override
    public void flush(Connection connection) throws SQLException {
        if (flushes) {
            Sql.execute(connection, "CHECKPOINT SYNC");
        }
    }

    @Override
    public JournalDialect journal() {
        return new JdbcJournal(sink);
    }

    @Override
    public boolean exists(Connection connection, TablePath table) throws SQLException {
        return sink.catalog().exists(connection, table);
    }

    @Override
    public void mendSwap(Connection connection, TablePath target) throws SQLException {
        sink.ddl().mendReplace(connection, target);
    }

    @Override
    public RowEraser eraser(Connection connection, WritePlan plan) {
        return new JdbcEraser(connection, sink.vendor(), sink.names(), plan);
    }

    @Override
    public RowFormat readBack(TableSchema table, RowFormat copied) {
        return copied;
    }

    /** Closes the end if it fails. */
    public static Sink sink(JdbcEnd end, Options options, Warnings warnings) throws SQLException {
        try (ConnectionPool.Lease lease = end.pool().take()) {
            TargetNames names = new TargetNames(lease.connection(), end.catalog());
            SinkContext sink =
                    new SinkContext(end.vendor(), end.catalog(), warnings, options.get(SinkOptions.LIFT_FOREIGN_KEYS));
            return new SqlSink(end.pool(), new JdbcDialect(sink, names), end.server(), warnings);
        } catch (SQLException failure) {
            end.pool().close();
            throw failure;
        }
    }
}
