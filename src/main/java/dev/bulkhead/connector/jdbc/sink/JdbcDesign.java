package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.GenericVendor;
import dev.bulkhead.connector.jdbc.vendor.H2Vendor;
import dev.bulkhead.connector.jdbc.vendor.SqlType;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Creates a target with its columns and primary key, so that a refused row can be named. The rest follows the rows. */
final class JdbcDesign implements TableDesign {
    private final SinkContext sink;
    private final Identifiers names;
    private final TableSchema table;
    private final Destination destination;
    private final boolean taken;
    private final boolean own;
    private final NewNames newNames;
    private final List<TargetColumn> columns;
    private final Optional<Column> identity;
    private volatile boolean identityRefused;

    /** @param taken whether a table has the target's name */
    JdbcDesign(SinkContext sink, TableSchema table, Destination destination, boolean taken) {
        this.sink = sink;
        this.names = sink.names();
        this.table = table;
        this.destination = destination;
        this.taken = taken;
        this.own = sink.vendor().understands(table);
        this.newNames = new NewNames(names, table, destination);
        this.columns = table.columns().stream().map(this::target).toList();
        this.identity = table.columns().stream().filter(this::canBeIdentity).findFirst();
    }

    private TargetColumn target(Column column) {
        SqlType type = destination
                .types()
                .of(column)
                .map(sql -> new SqlType(sql, column.type()))
                .or(() -> own && !column.isDerived()
                        ? Optional.of(new SqlType(column.nativeType(), column.type()))
                        : mapped(column))
                .orElseThrow(() -> Refusal.ofTable(
                        "column " + column.name() + " is " + column.nativeType() + ", for which the sink has no type",
                        "Convert it in a query, name a type for it, or leave it out with columns"));
        boolean computed = own && column.generator() instanceof Generator.Computed;
        return new TargetColumn(newNames.of(column.name()), type.type(), type.sql(), computed, false, false);
    }

    private Optional<SqlType> mapped(Column column) {
        DataType type = column.type();
        // Databases written in Java count a character beyond the basic plane as two.
        boolean widened = type.kind() == Kind.VARCHAR
                && (column.isDerived()
                        || !List.of(H2Vendor.NAME, GenericVendor.NAME).contains(table.dialect()));
        return sink.vendor().typeFor(widened ? DataType.sized(Kind.VARCHAR, SqlType.limit(2L * type.size())) : type);
    }

    private boolean canBeIdentity(Column column) {
        return column.generator() instanceof Generator.Counter counter
                && !(own && counter.sequence() != null)
                && column.nullability() == Column.Nullability.NOT_NULL
                && column.type().kind().isNumber();
    }

    @Override
    public List<TargetColumn> columns() {
        return columns;
    }

    @Override
    public boolean knowsItsTypes() {
        // A domain of the same name may already be at the sink, with another type.
        return sink.vendor().isH2() && !(own && !table.prerequisites().isEmpty());
    }

    @Override
    public boolean isTransactional() {
        return false;
    }

    /** Renaming is no standard SQL, so an unknown database is asked to only where there is no other way. */
    @Override
    public boolean canRename() {
        return sink.vendor().isH2() || taken;
    }

    @Override
    public boolean acceptsChunks() {
        return sink.vendor().isH2();
    }

    @Override
    public void check(Connection connection) {
        sink.lifted().requireHarmless(destination.target());
        fittings().warnOfOmissions();
    }

    @Override
    public void create(Connection connection, TablePath work) throws SQLException {
        sink.ddl().ensureSchema(connection, work.schema());
        if (own) {
            new H2Prerequisites(sink).create(connection, table);
        }
        if (sink.vendor().isH2()) {
            sink.ddl().run(connection, creation(work, true, true), creation(work, false, true));
        } else {
            // Drivers do not tell which of these two parts of the standard their database has.
            String accepted = sink.ddl()
                    .run(
                            connection,
                            creation(work, true, true),
                            creation(work, true, false),
                            creation(work, false, true),
                            creation(work, false, false));
            identityRefused = !accepted.contains(" AS IDENTITY");
        }
    }

    private String creation(TablePath work, boolean withIdentity, boolean withFractions) {
        StringJoiner parts = new StringJoiner(", ", "CREATE TABLE " + names.quote(work) + " (", ")");
        for (int at = 0; at < columns.size(); at++) {
            Column source = table.columns().get(at);
            TargetColumn target = columns.get(at);
            String type = withFractions ? target.nativeType() : SqlType.withoutFraction(target.nativeType());
            boolean required = source.nullability() == Column.Nullability.NOT_NULL
                    || table.key().contains(source.name());
            parts.add(names.quote(target.name()) + " " + type + generation(source, withIdentity)
                    + (required ? " NOT NULL" : ""));
        }
        if (!table.key().isEmpty()) {
            parts.add("PRIMARY KEY (" + newNames.list(table.key()) + ")");
        }
        return parts.toString();
    }

    private String generation(Column column, boolean withIdentity) {
        if (own && column.generator() instanceof Generator.Computed formula) {
            return " GENERATED ALWAYS AS (" + newNames.in(formula.sql()) + ")";
        }
        if (withIdentity
                && identity.equals(Optional.of(column))
                && column.generator() instanceof Generator.Counter counter) {
            boolean always = counter.style() == Generator.Counter.Style.IDENTITY_ALWAYS;
            return " GENERATED " + (always ? "ALWAYS" : "BY DEFAULT") + " AS IDENTITY ("
                    + (own ? counter.options() : "START WITH 1") + ")";
        }
        return "";
    }

    @Override
    public void complete(Connection connection, TablePath work, boolean replace) throws SQLException {
        TablePath target = destination.target();
        Fittings fittings = fittings();
        fittings.warnOfOmissions();
        fittings.finishColumns(connection, work);
        if (replace) {
            // The old table holds the names of the indexes until it is gone.
            sink.ddl().replace(connection, target, work);
            sink.lifted().forget(connection, target);
            fittings.addIndexesAndChecks(connection, target, true);
        } else {
            fittings.addIndexesAndChecks(connection, work, false);
            if (!work.equals(target)) {
                sink.ddl().rename(connection, work, target);
            }
        }
    }

    private Fittings fittings() {
        return new Fittings(sink, table, destination, columns, identity.filter(column -> !identityRefused));
    }
}
