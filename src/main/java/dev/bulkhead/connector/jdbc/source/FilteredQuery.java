package dev.bulkhead.connector.jdbc.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.jdbc.vendor.ColumnBinder;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.FilterSql;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Operand;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.RowFilter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Prepares one query with row filters. Their values are parameters, bound as a sink would bind them. */
final class FilteredQuery implements AutoCloseable {
    private record Parameter(ColumnBinder binder, String value) {}

    private final Vendor vendor;
    private final Identifiers names;
    private final Connection connection;
    private final String from;
    private final Map<Column, Operand> operands = new HashMap<>();
    private final List<Statement> trials = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private final Batch scratch = new Batch();

    FilteredQuery(Vendor vendor, Identifiers names, Connection connection, String from) {
        this.vendor = vendor;
        this.names = names;
        this.connection = connection;
        this.from = from;
    }

    /** {@code where} is the user's own condition, or empty. */
    PreparedStatement prepare(String selectList, String where, TableSchema schema, List<RowFilter> filters)
            throws SQLException {
        for (String name :
                filters.stream().flatMap(RowFilter::concerned).distinct().toList()) {
            operands.put(schema.require(name), operand(schema.require(name)));
        }
        String condition = FilterSql.all(
                where, new FilterSql(schema, column -> requireNonNull(operands.get(column)), false).of(filters));
        PreparedStatement statement = connection.prepareStatement(
                "SELECT " + selectList + " FROM " + from + (condition.isEmpty() ? "" : " WHERE " + condition));
        try {
            for (int at = 0; at < parameters.size(); at++) {
                bind(parameters.get(at), statement, at + 1);
            }
            return statement;
        } catch (SQLException | RuntimeException failure) {
            statement.close();
            throw failure;
        }
    }

    private Operand operand(Column column) throws SQLException {
        String name = names.quote(column.name());
        String select = "SELECT " + name + " FROM " + from + " WHERE ";
        PreparedStatement trial = connection.prepareStatement(select + name + " = ?");
        trials.add(trial);
        try (Statement probe = Sql.plain(connection);
                ResultSet empty = probe.executeQuery(select + "1 = 0")) {
            TargetColumn target = TargetColumn.of(column.name(), column.type(), column.nativeType());
            return new Bound(name, column.type().kind(), vendor.binder(target, RowFormat.TEXT, empty, 1), trial);
        }
    }

    private void bind(Parameter parameter, PreparedStatement statement, int place) throws SQLException {
        scratch.clear();
        RowEncoder out = new RowEncoder(scratch);
        out.text(parameter.value());
        out.endRow();
        RowCursor row = new RowCursor(scratch, 1);
        row.next();
        parameter.binder().bind(statement, place, row, 0);
    }

    @Override
    public void close() throws SQLException {
        for (Statement trial : trials) {
            trial.close();
        }
    }

    private final class Bound implements Operand {
        private final String sql;
        private final Kind kind;
        private final ColumnBinder binder;
        private final PreparedStatement trial;

        Bound(String sql, Kind kind, ColumnBinder binder, PreparedStatement trial) {
            this.sql = sql;
            this.kind = kind;
            this.binder = binder;
            this.trial = trial;
        }

        @Override
        public String sql() {
            return sql;
        }

        @Override
        public boolean admits(String value) {
            try {
                bind(new Parameter(binder, value), trial, 1);
                return true;
            } catch (IllegalArgumentException | IndexOutOfBoundsException | NegativeArraySizeException misfit) {
                return false;
            } catch (SQLException failure) {
                // Any other error than one of data comes again when the value is bound for good.
                return !String.valueOf(failure.getSQLState()).startsWith("22");
            }
        }

        @Override
        public String value(String value) {
            parameters.add(new Parameter(binder, value));
            return "?";
        }

        @Override
        public Optional<Operand> exact() {
            ColumnBinder bytes = ColumnBinder.parsing(text -> text.getBytes(UTF_8));
            return vendor.isH2() && kind == Kind.VARCHAR
                    ? Optional.of(new Bound("STRINGTOUTF8(" + sql + ")", Kind.VARBINARY, bytes, trial))
                    : Optional.empty();
        }
    }
}
