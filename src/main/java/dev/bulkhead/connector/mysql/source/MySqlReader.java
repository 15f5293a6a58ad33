package dev.bulkhead.connector.mysql.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Identity;
import dev.bulkhead.connector.mysql.catalog.MySqlOperand;
import dev.bulkhead.connector.mysql.catalog.MySqlRowHash;
import dev.bulkhead.connector.mysql.catalog.RowTranscoder;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.RawRows;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.FilterSql;
import dev.bulkhead.connector.sql.SqlChecksums;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Checksums;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Streams the chunks of a table. */
final class MySqlReader implements TableReader {
    private record Reading(Chunk chunk, RawRows rows, RowTranscoder transcoder) {}

    private final MySqlTable source;
    private final CatalogTable table;
    private final TableSchema schema;
    private final Snapshot.Session session;
    private @Nullable Reading reading;
    private boolean singlesOut;
    private volatile boolean cancelled;

    MySqlReader(MySqlTable source, CatalogTable table, TableSchema schema, Snapshot.Session session) {
        this.source = source;
        this.table = table;
        this.schema = schema;
        this.session = session;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<Chunk> split(long chunkBytes) throws SQLException {
        boolean divisible = source.maySplit(schema) && session.isOriginal() && table.isTransactional();
        List<Chunk> chunks = divisible
                ? new KeyRanges(session.connection(), table, this::requireWanted).cut(chunkBytes)
                : List.of(Chunk.WHOLE);
        source.zeroDates().expect(chunks);
        return chunks;
    }

    @Override
    public Optional<Chunk> adopt(String range) {
        Optional<Chunk> chunk = source.readsParts() && session.isOriginal() && table.isTransactional()
                ? new KeyRanges(session.connection(), table, this::requireWanted).adopt(range)
                : Optional.empty();
        chunk.ifPresent(source.zeroDates()::expectAlso);
        return chunk;
    }

    @Override
    public Optional<Chunk> borrow(String range) {
        source.zeroDates().leaveToOwner();
        return adopt(range);
    }

    @Override
    public Optional<String> vantage() {
        return seen().map(Vantage::text);
    }

    @Override
    public boolean seesAs(String vantage) {
        return seen().filter(own -> own.fits(vantage)).isPresent();
    }

    private Optional<Vantage> seen() {
        return session.isOriginal() ? source.vantage(table, schema, session.seam()) : Optional.empty();
    }

    @Override
    public Optional<String> highest(String column, Chunk chunk) throws SQLException {
        RowTranscoder transcoder =
                new RowTranscoder(new RowLayout(RowFormat.TEXT, List.of(schema.require(column))), List.of());
        String query = select(transcoder, chunk) + " ORDER BY " + Syntax.NAMES.quote(column) + " DESC LIMIT 1";
        Batch batch = new Batch();
        requireWanted();
        try (RawRows rows = new RawRows(session.connection(), query)) {
            for (byte[] row = rows.next(); row != null; row = rows.next()) {
                transcoder.transcode(row, new RowEncoder(batch));
            }
        } catch (SQLException failure) {
            throw noted(failure);
        }
        return RowCursor.onlyValue(batch);
    }

    /** Whether its seam is good enough. A change that is applied twice does harm only to a table without an identity. */
    boolean meetsLog() {
        return session.seam()
                .filter(seam -> isKeyed() || (seam.exact() && table.isTransactional()))
                .isPresent();
    }

    private boolean isKeyed() {
        return !Identity.of(schema).isEmpty();
    }

    @Override
    public Structure structure() throws SQLException {
        return source.structure(table, schema);
    }

    @Override
    public Position seam() {
        Position seam = session.seam().orElseThrow().position();
        source.noteSeam(seam);
        return seam;
    }

    private boolean fits(Position given) {
        Position own = session.seam().orElseThrow().position();
        return own.includes(given) && (isKeyed() || given.includes(own));
    }

    @Override
    public Optional<Checksums> checksums() {
        return Optional.of(new SqlChecksums(session.connection(), new MySqlRowHash(source.isOnMariaDb()), this::rows));
    }

    private String rows(String condition) {
        String conditions = FilterSql.all(source.filter(), condition);
        return source.from() + (conditions.isEmpty() ? "" : " WHERE " + conditions);
    }

    private String select(RowTranscoder transcoder, Chunk chunk) {
        FilterSql filters = new FilterSql(
                schema, column -> new MySqlOperand(column, schema.key().contains(column.name())), false);
        String conditions = FilterSql.all(chunk.range(), filters.of(chunk.filters()));
        return "SELECT " + transcoder.selectList() + " FROM " + rows(conditions);
    }

    @Override
    public void singleOutBadRows() {
        singlesOut = true;
    }

    @Override
    public void start(Chunk chunk, RowLayout layout) throws SQLException, TableChangedException {
        if (!session.isOriginal() && chunk.isPart()) {
            source.keepWhole();
            throw new TableChangedException("the point in time at which its other chunks were read is lost");
        }
        if (!schema.columns().containsAll(layout.columns())) {
            throw new TableChangedException("its columns were altered");
        }
        if (source.seam().filter(given -> !fits(given)).isPresent()) {
            throw new TableChangedException("the point in the binlog at which its copy began is lost");
        }
        if (!session.isOriginal() && !source.isOfLog()) {
            source.warnOfLateRead();
        }
        if (!table.isView() && !table.isTransactional() && !source.isOfLog()) {
            source.warn("Its engine, " + table.storage().engine()
                    + ", has no snapshots, so it is not read at the same point in time as other tables.");
        }
        RowTranscoder transcoder = new RowTranscoder(layout, schema.key());
        String query = select(transcoder, chunk);
        endReading();
        requireWanted();
        try {
            reading = new Reading(chunk, new RawRows(session.connection(), query), transcoder);
        } catch (SQLException failure) {
            throw noted(failure);
        }
    }

    @Override
    public boolean fill(Batch batch) throws SQLException {
        Reading open = requireNonNull(reading, "start comes first");
        requireWanted();
        RowEncoder out = new RowEncoder(batch);
        try {
            while (!batch.isFull()) {
                byte[] row = open.rows().next();
                if (row == null) {
                    source.zeroDates().add(open.chunk(), open.transcoder().zeroDates());
                    return false;
                }
                try {
                    open.transcoder().transcode(row, out);
                } catch (Refusal refusal) {
                    batch.dropUnfinishedRow();
                    throw singlesOut ? refusal.skipping(open.transcoder().salvage(row)) : refusal;
                }
            }
            return true;
        } catch (SQLException failure) {
            open.rows().noteEnd();
            throw noted(failure);
        }
    }

    /** An index or a view's table may be younger than the snapshot; the next try then reads the present. */
    private SQLException noted(SQLException failure) {
        if (failure.getErrorCode() == Errors.TABLE_DEFINITION_CHANGED) {
            source.noteChange();
        }
        return failure;
    }

    private void requireWanted() {
        if (cancelled) {
            throw new Refusal(Scope.TRANSIENT, "the read was cancelled", "Run the job again");
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        session.interrupt();
    }

    @Override
    public void close() {
        try (session) {
            endReading();
        }
    }

    private void endReading() {
        Reading open = reading;
        reading = null;
        if (open != null) {
            if (open.rows().hasMore()) {
                session.interrupt();
            }
            open.rows().close();
        }
    }
}
