package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.SqlType;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.LiftedKey;
import dev.bulkhead.connector.sql.dialect.Remodeller;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Changes a target with standard SQL, or with a common variant of it where the database refuses that. */
final class JdbcRemodeller implements Remodeller {
    /** SQLite gives no SQLSTATE. */
    private static final Set<String> BAD_SYNTAX = Set.of("42000", "42601", "S0001", "null");

    private final SinkContext sink;
    private final Alterations ddl;
    private final Connection connection;
    private final TableSchema table;
    private final Identifiers names;
    private final TablePath target;
    private final String alter;

    JdbcRemodeller(SinkContext sink, Alterations ddl, TableSchema table) {
        this.sink = sink;
        this.ddl = ddl;
        this.connection = ddl.connection();
        this.table = table;
        this.names = sink.names();
        this.target = ddl.destination().target();
        this.alter = sink.ddl().alter(target) + " ";
    }

    @Override
    public List<Column> columns() throws SQLException {
        return sink.columns(connection, target);
    }

    @Override
    public Optional<String> defaultOf(WantedColumn wanted) {
        List<TargetColumn> targets = new JdbcDesign(sink, wanted.table(), ddl.destination(), true).columns();
        return wanted.source().generator() instanceof Generator.Counter
                ? Optional.empty()
                : new Fittings(sink, wanted.table(), ddl.destination(), targets, Optional.empty())
                        .defaultOf(wanted.source());
    }

    /** A driver need not spell a type as it was given. */
    @Override
    public boolean isSameType(TargetColumn one, TargetColumn other) {
        return Remodeller.super.isSameType(one, other)
                || (!sink.vendor().isH2()
                        && one.type().kind() != Kind.OTHER
                        && one.type().equals(other.type()));
    }

    @Override
    public boolean includes(TargetColumn wide, TargetColumn narrow) {
        return !wide.nativeType().matches("(?is)TINYINT.*|ENUM.*|\".*") && Remodeller.super.includes(wide, narrow);
    }

    @Override
    public void add(WantedColumn wanted) throws SQLException {
        if (sink.vendor().understands(table) && !ddl.areForbidden()) {
            new H2Prerequisites(sink).create(connection, table);
        }
        String type = wanted.target().nativeType();
        String name = names.quote(wanted.target().name());
        String add = alter + "ADD COLUMN " + name + " ";
        String formula =
                wanted.target().computed() && wanted.source().generator() instanceof Generator.Computed computed
                        ? " GENERATED ALWAYS AS ("
                                + new NewNames(names, wanted.table(), ddl.destination()).in(computed.sql()) + ")"
                        : "";
        ddl.run(add + type + formula, add + SqlType.withoutFraction(type), alter + "ADD " + name + " " + type);
    }

    @Override
    public void fill(TargetColumn column, String value) throws SQLException {
        Batch batch = new Batch();
        RowEncoder out = new RowEncoder(batch);
        out.text(value);
        out.endRow();
        RowCursor row = new RowCursor(batch, 1);
        row.next();
        WritePlan plan = new WritePlan(target, List.of(column), List.of(), RowFormat.TEXT, WritePlan.Mode.INSERT);
        String sql = "UPDATE " + names.quote(target) + " SET " + names.quote(column.name()) + " = ?";
        ddl.update(sql, same -> {
            try (PreparedStatement update = same.prepareStatement(sql)) {
                new Bindings(same, sink.vendor(), names, plan)
                        .bind(update, new int[] {0}, row)
                        .executeUpdate();
            } catch (Refusal misfit) {
                throw ddl.unfitFill(column, String.valueOf(misfit.getMessage()));
            }
        });
    }

    @Override
    public void setGenerator(Column held, WantedColumn wanted) throws SQLException {
        if (held.generator() instanceof Generator.Computed) {
            ddl.run(alter(held) + "DROP EXPRESSION");
        }
        dropIdentity(held);
        Optional<String> value = defaultOf(wanted);
        String clear = alter(held) + "DROP DEFAULT";
        String what = "the default of column " + wanted.source().name();
        if (value.isEmpty()) {
            ddl.run(clear);
        } else if (held.generator() == null) {
            ddl.attempt(alter(held) + "SET DEFAULT " + value.get()).ifPresent(error -> ddl.leftOut(what, error));
        } else {
            ddl.runOrDoWithout(what, alter(held) + "SET DEFAULT " + value.get(), clear);
        }
    }

    private void dropIdentity(Column held) throws SQLException {
        if (held.generator() instanceof Generator.Counter counter && counter.isIdentity()) {
            ddl.run(alter(held) + "DROP IDENTITY", alter(held) + "DROP GENERATED");
        }
    }

    @Override
    public void addCounter(Column held, WantedColumn wanted, Generator.Counter counter) throws SQLException {
        String what = "the counter of column " + wanted.source().name();
        if (held.nullability() == Column.Nullability.NULLABLE) {
            ddl.leftOut(what, "it cannot be an identity here");
            return;
        }
        String generated =
                "GENERATED " + (counter.style() == Generator.Counter.Style.IDENTITY_ALWAYS ? "ALWAYS" : "BY DEFAULT");
        Optional<SQLException> refusal =
                ddl.attempt(alter(held) + (sink.vendor().isH2() ? "SET " + generated : generated + " AS IDENTITY"));
        if (refusal.isEmpty()) {
            refusal = ddl.failureOf(same -> new Counters(sink).advance(same, target, Map.of()));
        }
        refusal.ifPresent(error -> ddl.leftOut(what, error));
    }

    @Override
    public void allowNull(Column held) throws SQLException {
        dropIdentity(held);
        ddl.run(alter(held) + "DROP NOT NULL", alter(held) + "SET NULL", alter(held) + "NULL");
    }

    @Override
    public void forbidNull(Column held) throws SQLException {
        ddl.run(alter(held) + "SET NOT NULL", alter(held) + "NOT NULL");
    }

    @Override
    public void retype(Conversion change) throws SQLException {
        liftKeys();
        new JdbcConversion(ddl, change, names, alter(change.held())).apply(defaultOf(change.wanted()));
    }

    /** Foreign keys are lifted before a target's first change of rows in any case. */
    private void liftKeys() throws SQLException {
        if (!ddl.areForbidden()) {
            sink.lifted().lift(connection, target);
        }
    }

    @Override
    public void drop(Column held) throws SQLException {
        liftKeys();
        String sql = alter + "DROP COLUMN " + names.quote(held.name());
        // Some databases cascade to views unless they are told not to, and others do not know the word.
        String careful = sink.vendor().isH2() ? sql : sql + " RESTRICT";
        Optional<SQLException> refusal = ddl.attempt(careful);
        if (refusal.isPresent()) {
            new Dependents(sink, ddl).drop(held.name());
            ddl.run(BAD_SYNTAX.contains(String.valueOf(refusal.get().getSQLState())) ? sql : careful);
        }
    }

    @Override
    public void rename(Column held, String name) throws SQLException {
        String from = names.quote(held.name());
        String to = " TO " + names.quote(name);
        ddl.run(
                alter(held) + "RENAME" + to,
                alter + "RENAME COLUMN " + from + to,
                "RENAME COLUMN " + names.quote(target) + "." + from + to);
    }

    @Override
    public void dropKey() throws SQLException {
        liftKeys();
        ddl.run(alter + "DROP PRIMARY KEY");
    }

    @Override
    public void addKey(Index key, List<String> columns) throws SQLException {
        ddl.run(alter + "ADD PRIMARY KEY (" + names.list(columns) + ")");
    }

    @Override
    public void renameFrom(TablePath former) throws SQLException {
        String from = names.quote(former);
        String to = names.quote(former.schema().equals(target.schema()) ? new TablePath("", target.table()) : target);
        ddl.run("ALTER TABLE " + from + " RENAME TO " + to, "RENAME TABLE " + from + " TO " + to);
    }

    @Override
    public void amendLiftedKeys(Function<LiftedKey, Optional<LiftedKey>> amendment) throws SQLException {
        sink.lifted().amend(connection, amendment);
    }

    private String alter(Column held) {
        return sink.ddl().alter(target, held.name()) + " ";
    }
}
