package dev.bulkhead.connector.jdbc.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.jdbc.vendor.JdbcEnd;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.FilterSql;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.SqlChecksums;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Checksums;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a table as one chunk, through a cursor. */
final class JdbcReader implements TableReader {
    private final Vendor vendor;
    private final Identifiers names;
    private final ConnectionPool.Lease lease;
    private final Selection selection;
    private final TableSchema schema;
    private volatile Statement statement;
    private @Nullable Cursor cursor;
    private boolean singlesOut;

    JdbcReader(JdbcEnd end, ConnectionPool.Lease lease, Vendor.Schemas schemas, Selection selection)
            throws SQLException {
        this.vendor = end.vendor();
        this.names = end.catalog().names();
        this.lease = lease;
        this.selection = selection;
        this.schema = selection.query().isPresent() ? describeQuery() : selection.narrow(describeTable(schemas));
        this.statement = Sql.plain(lease.connection());
    }

    private TableSchema describeTable(Vendor.Schemas schemas) throws SQLException {
        vendor.requireUnlocked(lease.connection(), from());
        // Shows a missing right or a faulty condition before anything happens to the target.
        Sql.query(lease.connection(), "SELECT 1 FROM " + from() + " WHERE 1 = 0" + condition(" AND "), row -> {});
        return schemas.of(lease.connection(), selection.path());
    }

    private TableSchema describeQuery() throws SQLException {
        List<Column> columns = new ArrayList<>();
        try (Statement probe = Sql.plain(lease.connection());
                ResultSet empty = probe.executeQuery("SELECT * FROM " + from() + " WHERE 1 = 0")) {
            for (int column = 1; column <= empty.getMetaData().getColumnCount(); column++) {
                columns.add(vendor.column(empty, column));
            }
        }
        return TableSchema.of(selection.path(), vendor.name(), columns);
    }

    private Optional<String> query() {
        return selection.query().map(query -> query.strip().replaceFirst(";$", ""));
    }

    /** A line ends after the user's SQL, which may end in a comment. */
    private String from() {
        return query().map(query -> "(" + query + "\n) q").orElseGet(() -> names.quote(selection.path()));
    }

    private String condition(String keyword) {
        return selection.where().map(where -> keyword + "(" + where + "\n)").orElse("");
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<Chunk> split(long chunkBytes) {
        return List.of(Chunk.WHOLE);
    }

    @Override
    public void singleOutBadRows() {
        singlesOut = true;
    }

    @Override
    public void start(Chunk chunk, RowLayout layout) throws SQLException {
        List<String> wanted = layout.columns().stream().map(Column::name).toList();
        if (!chunk.filters().isEmpty() || !chunk.range().isEmpty()) {
            cursor = cursor(filtered(names.list(wanted), chunk), layout, wanted);
            return;
        }
        // A query runs as it is: H2 would gather all rows of a subquery first.
        ResultSet rows = use(Sql.plain(lease.connection()))
                .executeQuery(query().orElseGet(
                                () -> "SELECT " + names.list(wanted) + " FROM " + from() + condition(" WHERE ")));
        cursor = cursor(rows, layout, query().isPresent() ? schema.columnNames() : wanted);
    }

    @Override
    public Optional<String> highest(String column, Chunk chunk) throws SQLException {
        Optional<String> highest = max(column, chunk);
        if (highest.isPresent()
                && !vendor.isH2()
                && schema.require(column).type().kind().isDated()) {
            // A loosely typed database compares texts, and its driver may spell a time otherwise than the rows do.
            Chunk top = narrow(chunk, new RowFilter.Above(List.of(column), List.of(highest.get()), true));
            if (max(column, top).isEmpty()) {
                throw Refusal.ofTable(
                        "the database does not find the times of column " + column + " when it is asked for them",
                        "Use a column of numbers, or make one of the times in a query");
            }
        }
        return highest;
    }

    private Optional<String> max(String column, Chunk chunk) throws SQLException {
        RowLayout layout = new RowLayout(RowFormat.TEXT, List.of(schema.require(column)));
        Batch batch = new Batch();
        cursor(filtered("MAX(" + names.quote(column) + ")", chunk), layout, List.of(column))
                .fill(batch);
        return RowCursor.onlyValue(batch);
    }

    @Override
    public Optional<Checksums> checksums() {
        UnaryOperator<String> rows = range -> from() + " WHERE " + FilterSql.all(condition(""), range, "1 = 1");
        return vendor.isH2()
                ? Optional.of(new SqlChecksums(lease.connection(), new H2RowHash(names), rows))
                : Optional.empty();
    }

    private ResultSet filtered(String selectList, Chunk chunk) throws SQLException {
        try (FilteredQuery query = new FilteredQuery(vendor, names, lease.connection(), from())) {
            return use(query.prepare(selectList, FilterSql.all(condition(""), chunk.range()), schema, chunk.filters()))
                    .executeQuery();
        }
    }

    /** Makes it the statement that is cancelled and closed, in place of the one before. */
    private <S extends Statement> S use(S next) throws SQLException {
        Statement earlier = statement;
        statement = next;
        earlier.close();
        next.setFetchSize(1);
        return next;
    }

    @Override
    public boolean fill(Batch batch) throws SQLException {
        return requireNonNull(cursor).fill(batch);
    }

    @Override
    public void cancel() {
        lease.spoil();
        try {
            statement.cancel();
        } catch (SQLException unsupported) {
            lease.cancel();
        }
    }

    @Override
    public void close() {
        try (lease) {
            try {
                statement.close();
            } catch (SQLException broken) {
                lease.spoil();
            }
        }
    }

    private Cursor cursor(ResultSet rows, RowLayout layout, List<String> selected) {
        return new Cursor(vendor, rows, layout, selected, schema.key(), singlesOut);
    }
}
