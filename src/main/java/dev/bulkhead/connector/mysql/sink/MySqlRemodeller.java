package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes a target with statements that each commit by themselves. */
final class MySqlRemodeller implements Remodeller {
    private static final Pattern COLLATION = Pattern.compile(" COLLATE (\\w+)");

    private final Alterations ddl;
    private final Connection connection;
    private final TableSchema source;
    private final ServerFacts facts;
    private final Set<String> collations;
    private final TablePath target;
    private final String alter;

    MySqlRemodeller(Alterations ddl, TableSchema source, ServerFacts facts, Set<String> collations) {
        this.ddl = ddl;
        this.connection = ddl.connection();
        this.source = source;
        this.facts = facts;
        this.collations = collations;
        this.target = ddl.destination().target();
        this.alter = "ALTER TABLE " + Syntax.NAMES.quote(target) + " ";
    }

    private CatalogTable table() throws SQLException {
        return Catalog.read(connection, facts, target)
                .orElseThrow(() -> new SQLException("the table " + target + " has just been dropped"));
    }

    @Override
    public List<Column> columns() throws SQLException {
        return columnsOf(table());
    }

    static List<Column> columnsOf(CatalogTable table) {
        List<Column> columns = new ArrayList<>();
        for (Column column : new Schemas(false).of(table).columns()) {
            String sql = table.column(column.name()).orElseThrow().defaultSql();
            // A source leaves out a default that may be garbled. Here it gets a text that passes for no other.
            columns.add(
                    column.generator() == null && sql != null
                            ? column.generatedBy(new Generator.Constant(
                                    "\0",
                                    "DEFAULT "
                                            + (NativeType.parse(column.nativeType())
                                                            .isLob()
                                                    ? "(" + sql + ")"
                                                    : sql)))
                            : column);
        }
        return columns;
    }

    private ColumnDesigns designs(WantedColumn wanted) {
        return new ColumnDesigns(wanted.table(), ddl.destination(), facts.mariaDb(), collations);
    }

    private ColumnDesign design(WantedColumn wanted) {
        return designs(wanted).all().get(wanted.table().columns().indexOf(wanted.source()));
    }

    @Override
    public Optional<String> collation(WantedColumn wanted) {
        Matcher clause = COLLATION.matcher(
                design(wanted).typeSql().substring(wanted.target().nativeType().length()));
        return clause.lookingAt() ? Optional.of(clause.group(1)) : Optional.empty();
    }

    @Override
    public Optional<String> defaultOf(WantedColumn wanted) {
        return Optional.of(design(wanted).defaultClause()).filter(clause -> !clause.isEmpty());
    }

    @Override
    public boolean requires(WantedColumn wanted) {
        Column.Nullability nullability = wanted.source().nullability();
        return !(wanted.target().computed() && facts.mariaDb())
                && (nullability == Column.Nullability.NOT_NULL
                        || (nullability != Column.Nullability.NULLABLE
                                && designs(wanted).keepsZeroDates()));
    }

    @Override
    public boolean isSameType(TargetColumn one, TargetColumn other) {
        return Capacities.isSame(NativeType.parse(one.nativeType()), NativeType.parse(other.nativeType()));
    }

    @Override
    public boolean includes(TargetColumn wide, TargetColumn narrow) {
        return Capacities.includes(NativeType.parse(wide.nativeType()), NativeType.parse(narrow.nativeType()));
    }

    @Override
    public void add(WantedColumn wanted) throws SQLException {
        ColumnDesign plain = design(wanted.generatedBy(null));
        String sql = alter + "ADD COLUMN " + design(wanted).definition(false, false);
        Optional<SQLException> refusal = ddl.attempt(sql);
        if (refusal.isPresent()) {
            String type = refusal.get().getErrorCode() == MySqlConversion.ROW_TOO_LARGE
                    ? MySqlConversion.outOfRow(plain.typeSql())
                    : plain.typeSql();
            String lesser =
                    alter + "ADD COLUMN " + Syntax.NAMES.quote(plain.target().name()) + " " + type + " NULL";
            if (lesser.equals(sql) || ddl.attempt(lesser).isPresent()) {
                throw ddl.refusal(sql, refusal.get());
            }
        }
        designs(wanted).remarks().forEach(ddl::warn);
    }

    /** A text or blob takes a default only as an expression, which MySQL copies the table for, and MariaDB may garble. */
    @Override
    public boolean addFilled(WantedColumn wanted, String value, boolean required) throws SQLException {
        boolean lob = NativeType.parse(wanted.target().nativeType()).isLob();
        if (lob && !(facts.mariaDb() && value.matches("[ -&(-\\[\\]-~]*"))) {
            return false;
        }
        String literal = literal(wanted.target(), value);
        designs(wanted).remarks().forEach(ddl::warn);
        return ddl.attempt(alter + "ADD COLUMN " + design(wanted).definition(required, false) + " DEFAULT " + literal)
                .isEmpty();
    }

    private String literal(TargetColumn column, String value) {
        try {
            return ValueForm.of(column, RowFormat.TEXT).literal(value);
        } catch (IllegalArgumentException misfit) {
            throw ddl.unfitFill(column, "the value " + Excerpt.of(value) + " " + misfit.getMessage());
        }
    }

    @Override
    public void fill(TargetColumn column, String value) throws SQLException {
        String sql = "UPDATE " + MySqlConversion.assigning(table(), column.name(), literal(column, value));
        ddl.update(sql, same -> {
            Sql.execute(same, sql);
            RowForm.requireClean(same, 0);
        });
    }

    private Definition definition(Column held) throws SQLException {
        return Definition.read(connection, table(), held, facts.mariaDb());
    }

    @Override
    public void setGenerator(Column held, WantedColumn wanted) throws SQLException {
        Definition column = definition(held);
        Definition bare = column.generatedBy("", "");
        Definition next = column.generatedBy("", defaultOf(wanted).orElse(""));
        String what = "the default of column ";
        if (wanted.target().computed() && wanted.source().generator() instanceof Generator.Computed formula) {
            next = column.generatedBy(Definition.formula(formula.sql(), formula.stored()), "");
            what = "the formula of column ";
        }
        ddl.runOrDoWithout(what + wanted.source().name(), alter + next.modify(), alter + bare.modify());
    }

    @Override
    public void addCounter(Column held, WantedColumn wanted, Generator.Counter counter) throws SQLException {
        String what = "the counter of column " + wanted.source().name();
        boolean indexed = leadsIndex(table().indexes().stream(), held.name());
        if (held.nullability() != Column.Nullability.NULLABLE
                && indexed
                && Capacities.isInteger(NativeType.parse(held.nativeType()))) {
            ddl.attempt(alter
                            + definition(held)
                                    .generatedBy("", Definition.COUNTS)
                                    .modify())
                    .ifPresent(error -> ddl.leftOut(what, error));
        } else if (table().primaryKey().isPresent()
                || !source.key().contains(wanted.source().name())) {
            // Otherwise it comes with the key.
            ddl.leftOut(what, MySqlDesign.COUNTER_RULE);
        }
    }

    private static boolean leadsIndex(Stream<Index> indexes, String column) {
        return indexes.anyMatch(index -> index.columns().indexOf(column) == 0);
    }

    @Override
    public void allowNull(Column held) throws SQLException {
        ddl.run(alter + definition(held).allowingNull(true).modify());
    }

    /** In a timestamp, the server would replace NULL with the time. */
    @Override
    public void forbidNull(Column held) throws SQLException {
        String sql = alter + definition(held).allowingNull(false).modify();
        ddl.refuseIfAnyRow(Syntax.NAMES.quote(held.name()) + " <=> NULL", sql, "some of its rows have NULL there");
        ddl.run(sql);
    }

    @Override
    public void retype(Conversion change) throws SQLException {
        new MySqlConversion(ddl, table(), change, defaultOf(change.wanted()).orElse(""))
                .apply(definition(change.held()));
    }

    @Override
    public void drop(Column held) throws SQLException {
        List<String> clauses = new ArrayList<>(Dependents.clauses(table(), held.name()));
        clauses.add("DROP COLUMN " + Syntax.NAMES.quote(held.name()));
        String sql = alter + String.join(", ", clauses);
        List<String> views = Dependents.views(connection, target, held.name());
        if (!views.isEmpty()) {
            throw ddl.refusal(sql, "these views read the column: " + String.join(", ", views));
        }
        ddl.run(sql);
    }

    @Override
    public void rename(Column held, String name) throws SQLException {
        ddl.run(alter + "RENAME COLUMN " + Syntax.NAMES.quote(held.name()) + " TO " + Syntax.NAMES.quote(name));
    }

    @Override
    public void dropKey() throws SQLException {
        List<Index> others = table().indexes().stream()
                .filter(index -> !index.name().equals(CatalogTable.PRIMARY))
                .toList();
        StringBuilder sql = new StringBuilder(alter + "DROP PRIMARY KEY");
        for (Column held : columns()) {
            if (held.generator() instanceof Generator.Counter && !leadsIndex(others.stream(), held.name())) {
                sql.append(", ").append(definition(held).generatedBy("", "").modify());
            }
        }
        ddl.run(sql.toString());
    }

    @Override
    public void addKey(Index key, List<String> columns) throws SQLException {
        boolean own = source.dialect().equals(Syntax.DIALECT) && key.sql().contains("(");
        ddl.run(alter + "ADD PRIMARY KEY "
                + (own ? key.sql().substring(key.sql().indexOf('(')) : "(" + Syntax.NAMES.list(columns) + ")"));
    }

    @Override
    public void renameFrom(TablePath former) throws SQLException {
        String sql = "RENAME TABLE " + Syntax.NAMES.quote(former) + " TO " + Syntax.NAMES.quote(target);
        if (ddl.attempt(sql).isPresent()) {
            if (!former.schema().equals(target.schema())) {
                ddl.run("CREATE DATABASE IF NOT EXISTS " + Syntax.NAMES.quote(target.schema()));
            }
            ddl.run(sql);
        }
    }
}
