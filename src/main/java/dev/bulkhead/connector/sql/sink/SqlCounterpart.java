package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.connector.sql.fit.ValueFit;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Counterpart;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Mender;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An existing target of a SQL sink, paired with its source by the rules of a copy. */
final class SqlCounterpart implements Counterpart {

    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private final Destination destination;
    private final ExistingTable target;
    private final Warnings warnings;
    private final List<Pair> pairs = new ArrayList<>();
    private final List<String> ownColumns = new ArrayList<>();
    private final List<String> key;
    private final RowFormat sourceFormat;
    private final RowFormat targetFormat;

    SqlCounterpart(
            ConnectionPool pool,
            SinkDialect dialect,
            TableSchema table,
            Destination destination,
            ExistingTable target,
            Warnings warnings) {
        this.pool = pool;
        this.dialect = dialect;
        this.destination = destination;
        this.warnings = warnings;
        this.target = target;
        ColumnMatch match = new ColumnMatch(
                table, destination, ColumnMatch.byName(table, destination, target.columns(), dialect), dialect, false);
        List<TargetColumn> written = match.targets();
        for (TargetColumn column : target.columns()) {
            int at = written.indexOf(column);
            if (at >= 0) {
                Column source = match.layout().columns().get(at);
                pairs.add(new Pair(
                        source, column.name(), ValueFit.between(source, column).map(fit -> fit::apply)));
            } else if (!column.computed()) {
                ownColumns.add(column.name());
            }
        }
        key = match.key(target.primaryKey());
        RowFormat copied = match.layout().format();
        targetFormat = dialect.readBack(table, copied);
        sourceFormat = copied.equals(targetFormat) ? copied : RowFormat.TEXT;
    }

    @Override
    public List<Pair> pairs() {
        return pairs;
    }

    @Override
    public List<String> key() {
        return key;
    }

    @Override
    public List<String> ownColumns() {
        return ownColumns;
    }

    @Override
    public List<String> identity() {
        if (hasWrittenKey()) {
            return target.primaryKey();
        }
        return key.isEmpty() ? paired() : key;
    }

    @Override
    public RowFormat sourceFormat() {
        return sourceFormat;
    }

    @Override
    public RowFormat targetFormat() {
        return targetFormat;
    }

    @Override
    public Mender mend() throws SQLException {
        List<String> whole =
                Stream.concat(paired().stream(), ownColumns.stream()).toList();
        SqlMender.Plans plans = new SqlMender.Plans(
                plan(identity(), hasWrittenKey() ? identity() : List.of(), targetFormat, WritePlan.Mode.INSERT),
                plan(paired(), key, sourceFormat, WritePlan.Mode.UPSERT),
                plan(whole, key, sourceFormat, WritePlan.Mode.INSERT),
                plan(paired(), key, sourceFormat, WritePlan.Mode.INSERT));
        ConnectionPool.Lease lease = pool.take();
        try {
            target.unlink(lease.connection());
            return new SqlMender(
                    lease, dialect, target, plans, message -> warnings.warn(destination.source(), message));
        } catch (SQLException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
    }

    private boolean hasWrittenKey() {
        return !target.primaryKey().isEmpty()
                && columns(target.primaryKey()).stream().noneMatch(TargetColumn::computed);
    }

    private List<String> paired() {
        return pairs.stream().map(Pair::target).toList();
    }

    private WritePlan plan(List<String> names, List<String> planKey, RowFormat format, WritePlan.Mode mode) {
        return new WritePlan(destination.target(), columns(names), planKey, format, mode);
    }

    private List<TargetColumn> columns(List<String> names) {
        return names.stream()
                .flatMap(name ->
                        target.columns().stream().filter(column -> column.name().equals(name)))
                .toList();
    }
}
