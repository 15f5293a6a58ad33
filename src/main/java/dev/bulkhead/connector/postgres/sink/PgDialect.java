package dev.bulkhead.connector.postgres.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.postgres.server.BinaryRows;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.connector.sql.dialect.Occupant;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.Savepoints;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** PostgreSQL as a sink. */
public final class PgDialect implements SinkDialect {

    static final String CHECK_AT_ONCE = "SET CONSTRAINTS ALL IMMEDIATE";

    private final Warnings warnings;
    private final Namespace namespace = new Namespace();
    private final Foundations foundations;
    private final Links links;
    private final Map<TablePath, PgExistingTable> existing = new ConcurrentHashMap<>();
    private volatile boolean followed;

    public PgDialect(boolean mayLiftForeignKeys, Warnings warnings) {
        this.warnings = warnings;
        this.foundations = new Foundations(warnings);
        this.links = new Links(mayLiftForeignKeys, warnings);
    }

    @Override
    public String name() {
        return Pg.DIALECT;
    }

    @Override
    public Identifiers identifiers() {
        return Pg.NAMES;
    }

    @Override
    public void expectChanges() {
        followed = true;
        links.expectChanges();
    }

    @Override
    public void share(List<Destination> all) {
        namespace.share(all.stream().map(Destination::target).toList());
        links.share(all);
    }

    @Override
    public void noteOthersLoads(Connection connection) throws SQLException {
        links.noteAllLoaded(connection);
    }

    @Override
    public void makeDurable(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return PgErrors.diagnose(error);
    }

    @Override
    public String aboutRow(SQLException error) {
        return PgErrors.aboutRow(error);
    }

    @Override
    public boolean isConflict(SQLException error) {
        return Set.of("23505", "23P01").contains(PgErrors.state(error));
    }

    @Override
    public Map<TablePath, Occupant> inspect(Connection connection, List<Destination> destinations) throws SQLException {
        Map<TablePath, Occupant> occupants = new HashMap<>();
        List<Long> tables = new ArrayList<>();
        List<TablePath> targets = destinations.stream().map(Destination::target).toList();
        namespace.reserve(connection, targets).forEach((path, holder) -> {
            if (holder.isTable()) {
                tables.add(holder.oid());
            } else {
                occupants.put(path, new Occupant.Other(holder.noun()));
            }
        });
        TargetCatalog.describe(connection, tables)
                .forEach(facts -> occupants.put(facts.path(), new Occupant.Table(remember(facts))));
        Predicate<Destination> exists = destination -> occupants.get(destination.target()) instanceof Occupant.Table;
        if (!destinations.stream()
                .allMatch(exists.and(destination -> destination.schemaSaveMode() != SchemaSaveMode.RECREATE_SCHEMA
                        && !destination.evolution().addsColumns()))) {
            namespace.read(connection, targets);
            foundations.read(connection);
            foundations.lookUpChosenTypes(connection, destinations);
        }
        links.read(connection, destinations.stream().filter(exists).toList());
        return occupants;
    }

    @Override
    public ExistingTable describe(Connection connection, TablePath table) throws SQLException {
        long oid = Long.parseLong(Sql.strings(connection, "SELECT " + Pg.regclass(table) + "::oid")
                .get(0));
        return remember(TargetCatalog.describe(connection, List.of(oid)).get(0));
    }

    private PgExistingTable remember(PgExistingTable.Facts facts) {
        PgExistingTable table = new PgExistingTable(facts, links);
        existing.put(facts.path(), table);
        return table;
    }

    @Override
    public TableDesign design(TableSchema table, Destination destination) {
        return new PgDesign(table, destination, foundations, namespace, followed, warnings);
    }

    @Override
    public Remodeller remodeller(Alterations ddl, TableSchema table) throws SQLException {
        namespace.read(ddl.connection(), List.of(ddl.destination().target()));
        foundations.read(ddl.connection());
        foundations.lookUpChosenTypes(ddl.connection(), List.of(ddl.destination()));
        return new PgRemodeller(ddl, table, foundations, namespace, links);
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    /** An existing target may refuse a row, whose key then has to be named. */
    @Override
    public boolean passes(RowFormat format, List<Column> columns, List<String> key, boolean created) {
        return format.equals(Pg.BINARY)
                && (created
                        || (!key.isEmpty()
                                && columns.stream()
                                        .filter(column -> key.contains(column.name()))
                                        .allMatch(column -> BinaryRows.canSpell(
                                                column.type().kind()))));
    }

    @Override
    public RowWriter writer(Connection connection, WritePlan plan) throws SQLException {
        return plan.mode() == WritePlan.Mode.UPSERT
                ? new UpsertWriter(connection, plan, requireNonNull(existing.get(plan.table())))
                : new CopyWriter(connection, plan, plan.table());
    }

    @Override
    public void applyJointly(Connection connection, List<JointWriter.Share> shares) throws SQLException {
        PgShare.apply(connection, shares.stream().map(PgShare.class::cast).toList());
    }

    @Override
    public Savepoints savepoints(Connection connection) {
        return new Subtransactions(connection);
    }

    @Override
    public void checkAtOnce(Connection connection) throws SQLException {
        Sql.execute(connection, CHECK_AT_ONCE);
    }

    /** The driver's own query takes so long that retrying one table would cost more than copying all. */
    @Override
    public List<String> referring(Connection connection, TablePath table, TablePath parent) throws SQLException {
        return Sql.strings(
                connection,
                "SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)"
                        + " WHERE conrelid = " + Pg.regclass(table) + " AND confrelid = " + Pg.regclass(parent));
    }

    @Override
    public void addForeignKey(Connection connection, TablePath table, ForeignKey key) throws SQLException {
        LiftedKeys.addEvenIfViolated(
                connection,
                Pg.NAMES.addForeignKey(table, key) + Pg.columnList(key.clearedOnDelete()) + " " + key.deferral(),
                key.name() + " on " + table,
                warnings);
    }

    @Override
    public void restoreConstraints(Connection connection) throws SQLException {
        links.restore(connection);
    }

    @Override
    public void reviewConstraints(Connection connection) throws SQLException {
        links.read(connection, List.of());
    }

    @Override
    public JournalDialect journal() {
        return new PgJournal();
    }

    @Override
    public boolean exists(Connection connection, TablePath table) throws SQLException {
        return !Sql.strings(connection, "SELECT to_regclass(" + Pg.literal(Pg.quote(table)) + ")::oid")
                .isEmpty();
    }

    @Override
    public RowEraser eraser(Connection connection, WritePlan plan) throws SQLException {
        return new PgEraser(connection, plan, requireNonNull(existing.get(plan.table())));
    }
}
