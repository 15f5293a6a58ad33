package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.LiftedKey;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Changes a target in one transaction. Only the types that it creates and the keys that it lifts commit before. */
final class PgRemodeller implements Remodeller {
    private static final String KEYS_ON = """
            SELECT oid FROM pg_constraint WHERE contype = 'f'
              AND (confrelid = %1$s AND %2$s && %3$s OR %4$s AND conrelid = %1$s AND %5$s && %3$s)""";

    private final Alterations ddl;
    private final Connection connection;
    private final TableSchema table;
    private final Destination destination;
    private final TablePath target;
    private final Foundations foundations;
    private final Namespace namespace;
    private final Links links;
    private final boolean sameKind;
    private final String alter;

    PgRemodeller(Alterations ddl, TableSchema table, Foundations foundations, Namespace namespace, Links links) {
        this.ddl = ddl;
        this.connection = ddl.connection();
        this.table = table;
        this.destination = ddl.destination();
        this.target = destination.target();
        this.foundations = foundations;
        this.namespace = namespace;
        this.links = links;
        this.sameKind = table.dialect().equals(Pg.DIALECT);
        this.alter = "ALTER TABLE " + Pg.quote(target) + " ";
    }

    @Override
    public List<Column> columns() throws SQLException {
        return PgColumns.of(connection, target);
    }

    @Override
    public Optional<String> collation(WantedColumn wanted) {
        return Optional.ofNullable(wanted.source().collation())
                .filter(collation -> keepsType(wanted) && foundations.offersCollation(collation));
    }

    private boolean keepsType(WantedColumn wanted) {
        return sameKind
                && !wanted.source().isDerived()
                && destination.types().of(wanted.source()).isEmpty();
    }

    @Override
    public Optional<String> defaultOf(WantedColumn wanted) {
        return completion().defaultOf(wanted.source()).filter(sql -> sql.indexOf('\0') < 0);
    }

    /** An enum or a domain holds less than its kind says. */
    @Override
    public boolean includes(TargetColumn wide, TargetColumn narrow) {
        return !isUsers(wide)
                && !Set.of("money", "oid").contains(wide.nativeType())
                && Remodeller.super.includes(wide, narrow);
    }

    private static boolean isUsers(TargetColumn column) {
        return column.nativeType().contains(".");
    }

    @Override
    public void add(WantedColumn wanted) throws SQLException {
        String add = addition(wanted);
        // A domain would give the rows its own default.
        String plain = add + (isUsers(wanted.target()) ? " DEFAULT NULL" : "");
        if (wanted.target().computed() && wanted.source().generator() instanceof Generator.Computed formula) {
            ddl.run(
                    add + " GENERATED ALWAYS AS (" + formula(wanted, formula)
                            + (formula.stored() ? ") STORED" : ") VIRTUAL"),
                    plain);
        } else {
            ddl.run(plain);
        }
    }

    @Override
    public boolean addFilled(WantedColumn wanted, String value, boolean required) throws SQLException {
        if (value.indexOf('\0') >= 0) {
            return false;
        }
        return ddl.attempt(addition(wanted) + " DEFAULT " + Pg.literal(value) + (required ? " NOT NULL" : ""))
                .isEmpty();
    }

    private String addition(WantedColumn wanted) throws SQLException {
        return provide(wanted) + alter + "ADD COLUMN "
                + Pg.quote(wanted.target().name()) + " "
                + wanted.target().nativeType()
                + collation(wanted).map(name -> " COLLATE " + name).orElse("");
    }

    /** Creates what the column's type needs. Where a person has to, it returns the statements instead. */
    private String provide(WantedColumn wanted) throws SQLException {
        if (!keepsType(wanted)
                || !(isUsers(wanted.target()) || collation(wanted).isPresent())) {
            return "";
        }
        if (ddl.areForbidden()) {
            List<String> statements = Foundations.creations(connection, table.prerequisites());
            for (Prerequisite type : table.prerequisites()) {
                EnumLabels.additions(connection, type).ifPresent(statements::add);
            }
            return statements.stream().map(sql -> sql + "; ").collect(joining());
        }
        foundations.provide(connection, Set.of(), table.prerequisites());
        return "";
    }

    private String formula(WantedColumn wanted, Generator.Computed formula) {
        return Renaming.apply(formula.sql(), wanted.table(), destination);
    }

    @Override
    public void fill(TargetColumn column, String value) throws SQLException {
        if (value.indexOf('\0') >= 0) {
            throw ddl.unfitFill(column, "the value holds a NUL");
        }
        String name = Pg.quote(column.name());
        String literal = Pg.literal(value);
        String sql = "UPDATE " + Pg.quote(target) + " SET " + name + " = " + literal;
        // DDL is refused while the checks of an update are pending.
        ddl.update(
                sql,
                same -> Sql.execute(
                        same,
                        sql + " WHERE " + name + "::text COLLATE \"C\" IS DISTINCT FROM " + literal + "; "
                                + PgDialect.CHECK_AT_ONCE));
    }

    @Override
    public void setGenerator(Column held, WantedColumn wanted) throws SQLException {
        String name = wanted.source().name();
        Generator generator = wanted.source().generator();
        String clear = alter(held)
                + (held.generator() instanceof Generator.Computed
                        ? "DROP EXPRESSION"
                        : PgColumns.isIdentity(held) ? "DROP IDENTITY" : "DROP DEFAULT");
        Optional<String> value = defaultOf(wanted);
        if (generator instanceof Generator.Computed formula
                && wanted.target().computed()
                && held.generator() instanceof Generator.Computed) {
            ddl.runOrDoWithout(
                    "the formula of column " + name,
                    alter(held) + "SET EXPRESSION AS (" + formula(wanted, formula) + ")",
                    clear);
        } else if (value.isPresent()) {
            String first = clear.endsWith("DEFAULT") ? "" : clear + "; ";
            ddl.runOrDoWithout(
                    "the default of column " + name, first + alter(held) + "SET DEFAULT " + value.get(), clear);
        } else if (held.generator() != null) {
            ddl.run(clear);
        }
    }

    @Override
    public void addCounter(Column held, WantedColumn wanted, Generator.Counter counter) throws SQLException {
        TargetColumn column = TargetColumn.of(held.name(), held.type(), held.nativeType());
        ddl.attempt(completion().sequence(held.generatedBy(counter), counter, column))
                .ifPresent(error ->
                        ddl.leftOut("the sequence of column " + wanted.source().name(), error));
    }

    @Override
    public void allowNull(Column held) throws SQLException {
        ddl.run((PgColumns.isIdentity(held) ? alter(held) + "DROP IDENTITY; " : "") + alter(held) + "DROP NOT NULL");
    }

    @Override
    public void forbidNull(Column held) throws SQLException {
        ddl.run(alter(held) + "SET NOT NULL");
    }

    @Override
    public void retype(Conversion change) throws SQLException {
        String types = provide(change.wanted());
        liftKeysOn(List.of(change.held().name()), true);
        new PgConversion(ddl, change, types, alter(change.held())).apply(defaultOf(change.wanted()));
        if (change.to().nativeType().equals("bigint")) {
            for (String sql : Sql.strings(
                    connection, Sequences.widenings(target, change.held().name()))) {
                ddl.run(sql);
            }
        }
    }

    @Override
    public void drop(Column held) throws SQLException {
        liftKeysOn(List.of(held.name()), false);
        ddl.run(alter + "DROP COLUMN " + Pg.quote(held.name()));
    }

    @Override
    public void rename(Column held, String name) throws SQLException {
        ddl.run(alter + "RENAME COLUMN " + Pg.quote(held.name()) + " TO " + Pg.quote(name));
    }

    @Override
    public void dropKey() throws SQLException {
        String key = " FROM pg_constraint WHERE contype = 'p' AND conrelid = " + Pg.regclass(target);
        liftKeysOn(Sql.strings(connection, "SELECT unnest(" + Pg.namesOf("conrelid", "conkey") + ")" + key), false);
        for (String name : Sql.strings(connection, "SELECT conname" + key)) {
            ddl.run(alter + "DROP CONSTRAINT " + Pg.quote(name));
        }
    }

    @Override
    public void addKey(Index key, List<String> columns) throws SQLException {
        String plain = "PRIMARY KEY" + Pg.columnList(columns);
        String own = sameKind && !key.sql().isEmpty() ? Renaming.apply(key.sql(), table, destination) : plain;
        ddl.run(alter + "ADD CONSTRAINT " + Pg.quote(completion().keyName(key)) + " " + own, alter + "ADD " + plain);
    }

    /** Those that refer to the columns, and perhaps those that start from them. */
    private void liftKeysOn(List<String> columns, boolean own) throws SQLException {
        if (!ddl.areForbidden()) {
            links.liftForDdl(
                    connection,
                    target,
                    Sql.strings(
                            connection,
                            KEYS_ON.formatted(
                                    Pg.regclass(target),
                                    Pg.namesOf("confrelid", "confkey"),
                                    Pg.texts(columns),
                                    own,
                                    Pg.namesOf("conrelid", "conkey"))));
        }
    }

    @Override
    public void extend(Prerequisite type) throws SQLException {
        Optional<String> additions = sameKind ? EnumLabels.additions(connection, type) : Optional.empty();
        if (additions.isPresent()) {
            ddl.run(additions.get());
        }
    }

    @Override
    public void renameFrom(TablePath former) throws SQLException {
        if (former.schema().equals(target.schema())) {
            ddl.run(renaming(former, target.table()));
            return;
        }
        if (!ddl.areForbidden()) {
            foundations.provide(connection, Set.of(target.schema()), List.of());
        }
        // Either name may be taken in the other schema.
        String passing = Pg.NAMES.internal("moved\n" + former);
        ddl.run(renaming(former, passing) + "; ALTER TABLE " + Pg.quote(former.sibling(passing)) + " SET SCHEMA "
                + Pg.quote(target.schema()) + "; " + renaming(target.sibling(passing), target.table()));
    }

    private static String renaming(TablePath table, String name) {
        return "ALTER TABLE " + Pg.quote(table) + " RENAME TO " + Pg.quote(name);
    }

    @Override
    public void amendLiftedKeys(Function<LiftedKey, Optional<LiftedKey>> amendment) throws SQLException {
        LiftedKeys.amend(connection, amendment);
    }

    private String alter(Column held) {
        return alter + "ALTER COLUMN " + Pg.quote(held.name()) + " ";
    }

    private Completion completion() {
        return new Completion(table, destination, List.of(), namespace, true, ddl::warn);
    }
}
