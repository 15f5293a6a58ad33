package dev.bulkhead.connector.mysql.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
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
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** MySQL and MariaDB as a SQL sink. Its sessions run with {@code foreign_key_checks} off. */
public final class MySqlDialect implements SinkDialect {
    private static final int DUPLICATE_ENTRY = 1062;

    private final ServerFacts facts;
    private final Warnings warnings;
    private final ForeignKeys foreignKeys;
    private final Swaps swaps = new Swaps();
    private final Set<TablePath> shared = ConcurrentHashMap.newKeySet();

    private final Set<String> collations = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> mayCreateIn = new ConcurrentHashMap<>();
    private final Map<TablePath, CatalogTable> described = new ConcurrentHashMap<>();

    public MySqlDialect(ServerFacts facts, Warnings warnings) {
        this.facts = facts;
        this.warnings = warnings;
        this.foreignKeys = new ForeignKeys(facts, warnings);
    }

    @Override
    public String name() {
        return Syntax.DIALECT;
    }

    @Override
    public Identifiers identifiers() {
        return Syntax.NAMES;
    }

    @Override
    public TablePath fit(TablePath wanted) {
        return SinkDialect.super.fit(facts.fold(wanted));
    }

    @Override
    public void share(List<Destination> all) {
        all.forEach(destination -> shared.add(destination.target()));
        if (facts.hasNamedLocks()) {
            swaps.share();
        }
    }

    @Override
    public void noteOthersLoads(Connection connection) throws SQLException {
        foreignKeys.noteUnchecked(connection, shared);
    }

    @Override
    public Map<TablePath, Occupant> inspect(Connection connection, List<Destination> destinations) throws SQLException {
        if (collations.isEmpty()) {
            collations.addAll(readCollations(connection));
        }
        List<TablePath> targets = destinations.stream().map(Destination::target).toList();
        Map<TablePath, Occupant> occupants = new HashMap<>();
        for (Map.Entry<TablePath, CatalogTable> found :
                Catalog.read(connection, facts, targets).entrySet()) {
            CatalogTable table = found.getValue();
            occupants.put(
                    found.getKey(),
                    table.isView() || table.isSequence()
                            ? new Occupant.Other(table.isView() ? "view" : "sequence")
                            : new Occupant.Table(existing(connection, found.getKey(), table)));
        }
        warnOfTriggers(connection, destinations, occupants.keySet());
        return occupants;
    }

    private List<String> readCollations(Connection connection) throws SQLException {
        List<String> names = Sql.strings(connection, "SELECT collation_name FROM information_schema.collations");
        if (facts.mariaDb()) {
            // Since 10.10 some collations serve several character sets, and have their full names only here.
            Sql.query(connection, "SELECT * FROM information_schema.collation_character_set_applicability", row -> {
                if (row.getMetaData().getColumnCount() > 2) {
                    names.add(row.getString("full_collation_name"));
                }
            });
        }
        return names;
    }

    private void warnOfTriggers(Connection connection, List<Destination> destinations, Set<TablePath> present)
            throws SQLException {
        Set<TablePath> triggered = new HashSet<>();
        for (String schema : present.stream().map(TablePath::schema).distinct().toList()) {
            Sql.query(
                    connection,
                    "SELECT event_object_table FROM information_schema.triggers WHERE event_object_schema = "
                            + Syntax.literal(schema),
                    row -> triggered.add(new TablePath(schema, row.getString(1))));
        }
        for (Destination destination : destinations) {
            if (triggered.contains(destination.target())) {
                warnings.warn(
                        destination.source(),
                        destination.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA
                                ? "The target's triggers are dropped with it."
                                : "The target has triggers, which fire while it is loaded and may change values.");
            }
        }
    }

    @Override
    public ExistingTable describe(Connection connection, TablePath table) throws SQLException {
        CatalogTable found = Catalog.read(connection, facts, table)
                .orElseThrow(() -> Refusal.ofTable(
                        "the table " + table + " vanished after it was created",
                        "Make sure that no other job writes to the same target"));
        // MySQL may put a key of its own before the columns of a table that has none.
        found.columns().removeIf(column -> column.isInvisible() && column.isAutoIncrement());
        return existing(connection, table, found);
    }

    private ExistingTable existing(Connection connection, TablePath path, CatalogTable table) throws SQLException {
        if (!mayCreateIn.containsKey(path.schema())) {
            mayCreateIn.put(path.schema(), Privileges.mayCreateIn(connection, path.schema()));
        }
        described.put(path, table);
        return new MySqlExistingTable(
                table,
                facts,
                mayCreateIn.getOrDefault(path.schema(), false),
                foreignKeys,
                staging -> described.put(staging, table));
    }

    @Override
    public TableDesign design(TableSchema table, Destination destination) {
        return new MySqlDesign(
                table,
                destination,
                new ColumnDesigns(table, destination, facts.mariaDb(), collations),
                facts.mariaDb(),
                swaps,
                warnings);
    }

    @Override
    public Remodeller remodeller(Alterations ddl, TableSchema table) throws SQLException {
        Sql.execute(ddl.connection(), "SET innodb_lock_wait_timeout = 1");
        return new MySqlRemodeller(ddl, table, facts, collations);
    }

    @Override
    public boolean passes(RowFormat format, List<Column> columns, List<String> key, boolean created) {
        return format.equals(Syntax.OWN_FORMAT);
    }

    @Override
    public boolean checksAsUsual(TargetColumn column) {
        NativeType type = NativeType.parse(column.nativeType());
        return type.labels().isEmpty() && (column.type().kind() != Kind.DOUBLE || type.decimals() < 0);
    }

    @Override
    public RowWriter writer(Connection connection, WritePlan plan) throws SQLException {
        Optional<CatalogTable> table = Optional.ofNullable(described.get(plan.table()));
        boolean own = plan.table().table().startsWith(Syntax.INTERNAL);
        // In a table of Bulkhead's own only its other chunks hold locks, such as the one on the counter.
        Sql.execute(connection, "SET innodb_lock_wait_timeout = " + (own ? 60 : 1));
        Set<String> required = table.map(CatalogTable::required).orElseGet(() -> Set.copyOf(plan.key()));
        warnOfNormalisedJson(plan);
        RowForm form = new RowForm(plan, required);
        Delivery insert = Delivery.of(connection, form, facts);
        return new LocatingWriter(
                connection,
                plan,
                form,
                plan.mode() == WritePlan.Mode.UPSERT
                        ? new Upsert(connection, plan, table.orElseThrow(), form, insert)
                        : insert,
                own || table.map(CatalogTable::isTransactional).orElse(true));
    }

    private void warnOfNormalisedJson(WritePlan plan) {
        if (!facts.mariaDb()
                && plan.format().equals(RowFormat.TEXT)
                && plan.columns().stream()
                        .anyMatch(column -> column.nativeType().equals("json"))) {
            warnings.warn("MySQL normalises what goes into a json column: it sorts keys and rounds long numbers.");
        }
    }

    @Override
    public void addForeignKey(Connection connection, TablePath table, ForeignKey key) throws SQLException {
        foreignKeys.add(connection, table, key);
    }

    @Override
    public void restoreConstraints(Connection connection) throws SQLException {
        foreignKeys.verify(connection);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return Errors.diagnose(error);
    }

    /** No session can change this for itself. */
    @Override
    public void makeDurable(Connection connection) throws SQLException {
        if (Set.of("0", "2").containsAll(Sql.strings(connection, "SELECT @@innodb_flush_log_at_trx_commit"))) {
            warnings.warn(
                    "The sink does not flush its commits at once, so its crash may lose changes that the source no longer has. Set innodb_flush_log_at_trx_commit = 1.");
        }
    }

    @Override
    public boolean isConflict(SQLException error) {
        return error.getErrorCode() == DUPLICATE_ENTRY;
    }

    @Override
    public JournalDialect journal() {
        return new MySqlJournal(facts);
    }

    @Override
    public boolean exists(Connection connection, TablePath table) throws SQLException {
        return !Sql.strings(
                        connection,
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = " + Syntax.literal(table.schema())
                                + " AND table_name = " + Syntax.literal(table.table()))
                .isEmpty();
    }

    @Override
    public RowEraser eraser(Connection connection, WritePlan plan) throws SQLException {
        RowForm form = new RowForm(plan, Set.of());
        return new MySqlEraser(
                connection, plan, requireNonNull(described.get(plan.table())), Delivery.of(connection, form, facts));
    }

    /** A zero date at the target must not pass for the NULL of a source that has no such dates. */
    @Override
    public RowFormat readBack(TableSchema table, RowFormat copied) {
        return table.dialect().equals(name()) ? copied : Syntax.OWN_FORMAT;
    }
}
