package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.catalog.PgTypes;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** How a table is created in PostgreSQL. */
final class PgDesign implements TableDesign {

    /** An autovacuum of a table that is still being filled is wasted, and would hold its keys up. */
    static final String UNVACUUMED = "WITH (autovacuum_enabled = false)";

    private static final String DEPENDENTS = """
            SELECT DISTINCT ev_class::regclass::text FROM pg_depend JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
            WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass(%s) AND ev_class <> refobjid""";

    private static final String OTHER_OWNER = """
            SELECT pg_get_userbyid(relowner) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE c.oid = to_regclass(%s) AND NOT pg_has_role(relowner, 'USAGE') AND NOT pg_has_role(nspowner, 'USAGE')""";

    private final TableSchema table;
    private final Destination destination;
    private final Foundations foundations;
    private final Namespace namespace;
    private final Consumer<String> warn;
    private final Warnings warnings;
    private final boolean sameKind;
    private final boolean followed;
    private volatile List<TargetColumn> columns;
    private volatile boolean keyedEarly;

    PgDesign(
            TableSchema table,
            Destination destination,
            Foundations foundations,
            Namespace namespace,
            boolean followed,
            Warnings warnings) {
        this.followed = followed;
        this.table = table;
        this.destination = destination;
        this.foundations = foundations;
        this.namespace = namespace;
        this.warnings = warnings;
        this.warn = message -> warnings.warn(table.path(), message);
        this.sameKind = table.dialect().equals(Pg.DIALECT);
        this.columns = plan(sameKind);
    }

    private List<TargetColumn> plan(boolean withFormulas) {
        List<TargetColumn> planned = new ArrayList<>();
        for (Column column : table.columns()) {
            String name = Pg.NAMES.fit(destination.rename(column.name()));
            Optional<String> override = destination.types().of(column);
            if (override.isPresent()) {
                if (foundations.lacksType(override.get()) && prerequisites().isEmpty()) {
                    throw Refusal.ofTable(
                                    "the sink has no type " + override.get() + ", which the job chose for column "
                                            + column.name(),
                                    "Correct the type in the job file, or create it at the sink")
                            .showing(Evidence.of(Cause.NO_TYPE).in(column.name()));
                }
                planned.add(TargetColumn.of(name, column.type(), override.get()));
            } else if (sameKind && !column.isDerived()) {
                boolean computed = withFormulas && column.generator() instanceof Generator.Computed;
                planned.add(new TargetColumn(
                        name,
                        column.type(),
                        foundations.relocate(column.nativeType(), table.prerequisites()),
                        computed,
                        false,
                        false));
            } else {
                planned.add(PgTypes.columnFor(name, column));
            }
        }
        return planned;
    }

    @Override
    public List<TargetColumn> columns() {
        return columns;
    }

    @Override
    public boolean knowsItsTypes() {
        return !foundations.anyDiffers(prerequisites());
    }

    @Override
    public boolean isTransactional() {
        return true;
    }

    @Override
    public boolean acceptsChunks() {
        return true;
    }

    @Override
    public void check(Connection connection) throws SQLException {
        foundations.check(connection, destination.target().schema(), prerequisites());
        requireDroppable(connection);
        completion().warnOfOmissions();
    }

    @Override
    public void create(Connection connection, TablePath work) throws SQLException {
        requireDroppable(connection);
        foundations.provide(connection, completion().schemas(), prerequisites());
        if (columns.stream().anyMatch(TargetColumn::computed)) {
            if (Script.attempt(connection, statement(work)).isEmpty()) {
                return;
            }
            // A formula needs something that the sink lacks, such as a function.
            columns = plan(false);
        }
        Sql.execute(connection, statement(work));
    }

    @Override
    public void rejoin(Connection connection, List<TargetColumn> created) throws SQLException {
        foundations.provide(connection, completion().schemas(), prerequisites());
        if (created.stream().noneMatch(TargetColumn::computed)) {
            columns = plan(false);
        }
    }

    @Override
    public void addKeys(Connection connection, TablePath work) throws SQLException {
        keyedEarly = true;
        completion().keys(work).run(connection, saidAtTheEnd -> {}, UnaryOperator.identity());
    }

    @Override
    public void complete(Connection connection, TablePath work, boolean replace) throws SQLException {
        if (keyedEarly) {
            EarlyKeys.drop(connection, work);
        }
        Completion completion;
        Script script;
        do {
            completion = completion();
            script = completion.script(work, replace);
        } while (!completion.securesNames(connection));
        script.run(connection, warn, warnings::quote);
        completion.warnOfOmissions();
    }

    private Completion completion() {
        return new Completion(table, destination, columns, namespace, followed, warn);
    }

    /** What the columns' types and collations need. An extension is spared if no column keeps a type of its schema. */
    private List<Prerequisite> prerequisites() {
        boolean keepsUserType = table.columns().stream()
                .anyMatch(column -> destination.types().of(column).isEmpty()
                        && (column.nativeType().contains(".") || column.collation() != null));
        return sameKind && keepsUserType ? table.prerequisites() : List.of();
    }

    private void requireDroppable(Connection connection) throws SQLException {
        if (destination.schemaSaveMode() != SchemaSaveMode.RECREATE_SCHEMA) {
            return;
        }
        String name = Pg.literal(Pg.quote(destination.target()));
        List<String> owner = Sql.strings(connection, OTHER_OWNER.formatted(name));
        if (!owner.isEmpty()) {
            throw Refusal.ofTable(
                            "the target " + destination.target() + " cannot be recreated, because it belongs to "
                                    + owner.get(0),
                            "Load as its owner, or use DROP_DATA")
                    .showing(Evidence.of(Cause.NOT_OWNER));
        }
        List<String> views = Sql.strings(connection, DEPENDENTS.formatted(name));
        if (!views.isEmpty()) {
            throw Refusal.ofTable(
                    "the target " + destination.target() + " cannot be recreated, because these views depend on it: "
                            + String.join(", ", views),
                    "Drop the views first, or use DROP_DATA, which keeps them");
        }
    }

    private String statement(TablePath work) {
        String definitions = IntStream.range(0, columns.size())
                .mapToObj(at -> definition(table.columns().get(at), columns.get(at)))
                .collect(joining(", "));
        return "CREATE TABLE " + Pg.quote(work) + " (" + definitions + ")"
                + (work.equals(destination.target()) ? "" : " " + UNVACUUMED);
    }

    private String definition(Column source, TargetColumn column) {
        StringBuilder sql =
                new StringBuilder(Pg.quote(column.name())).append(' ').append(column.nativeType());
        String collation = source.collation();
        if (sameKind && collation != null && destination.types().of(source).isEmpty()) {
            if (foundations.offersCollation(collation)) {
                sql.append(" COLLATE ").append(collation);
            } else {
                warn.accept("Left out: the collation " + collation + " (the sink does not have it).");
            }
        }
        if (column.computed() && source.generator() instanceof Generator.Computed formula) {
            sql.append(" GENERATED ALWAYS AS (")
                    .append(Renaming.apply(formula.sql(), table, destination))
                    .append(formula.stored() ? ") STORED" : ") VIRTUAL");
        }
        return source.nullability() == Column.Nullability.NOT_NULL ? sql + notNull(column) : sql.toString();
    }

    /** From version 18 on it has a name, which would be the staging table's, and might be that of a check to come. */
    private String notNull(TargetColumn column) {
        String name = destination.target().table() + "_" + column.name() + "_not_null";
        boolean taken = table.checks().stream()
                .anyMatch(check -> destination.rename(check.name()).equals(name));
        return " CONSTRAINT " + Pg.quote(Pg.NAMES.fit(taken ? name + "1" : name)) + " NOT NULL";
    }
}
