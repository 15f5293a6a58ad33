package dev.bulkhead.connector.postgres.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.postgres.catalog.PgRowHash;
import dev.bulkhead.connector.postgres.server.BinaryRows;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.SqlChecksums;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Checksums;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Passes the rows of a {@code COPY} on as the server encoded them. */
final class PgReader implements TableReader {

    private final ConnectionPool.Lease lease;
    private final Scan scan;
    private final TableProbe probe;
    private final Snapshot snapshot;
    private final String view;
    private @Nullable CopyOut copy;
    private byte @Nullable [] waiting;
    private boolean singlesOut;
    private Optional<ServerText> serverText = Optional.empty();
    private @Nullable RowInspection inspection;
    private boolean binary;
    private boolean first;

    /** {@code view} is the shared snapshot that the transaction is in; empty if it has one of its own. */
    PgReader(ConnectionPool.Lease lease, Scan scan, TableProbe probe, Snapshot snapshot, String view) {
        this.snapshot = snapshot;
        this.lease = lease;
        this.scan = scan;
        this.probe = probe;
        this.view = view;
    }

    @Override
    public TableSchema schema() {
        return scan.schema();
    }

    @Override
    public List<Chunk> split(long chunkBytes) throws SQLException {
        List<String> ranges = view.isEmpty() ? List.of() : Ranges.cut(lease.connection(), scan, probe, chunkBytes);
        return ranges.isEmpty()
                ? List.of(Chunk.WHOLE)
                : ranges.stream().map(range -> new Chunk(range, view)).toList();
    }

    @Override
    public Optional<Chunk> adopt(String range) throws SQLException {
        return !view.isEmpty() && Ranges.isKeyRange(lease.connection(), scan, probe, range)
                ? Optional.of(new Chunk(range, view))
                : Optional.empty();
    }

    @Override
    public Optional<String> vantage() {
        return Optional.of(view).filter(shared -> !shared.isEmpty());
    }

    @Override
    public Optional<Chunk> borrow(String range) throws SQLException {
        return Ranges.isBlockRange(range) ? Optional.of(new Chunk(range, view)) : adopt(range);
    }

    @Override
    public Optional<String> highest(String column, Chunk chunk) throws SQLException {
        return Sql.strings(lease.connection(), scan.highest(column, chunk)).stream()
                .findFirst();
    }

    @Override
    public Structure structure() throws SQLException {
        return snapshot.structures().orElseThrow().structure(lease.connection(), scan, view);
    }

    @Override
    public Position seam() throws SQLException {
        return snapshot.seam(lease.connection());
    }

    @Override
    public Optional<Checksums> checksums() throws SQLException {
        String encoding = lease.connection().unwrap(PGConnection.class).getParameterStatus("server_encoding");
        return Optional.of(new SqlChecksums(
                lease.connection(),
                new PgRowHash("UTF8".equals(encoding)),
                range -> Scan.source(scan.selection(), scan.relation(), range)));
    }

    @Override
    public void singleOutBadRows() throws SQLException {
        singlesOut = true;
        serverText = ServerText.of(lease.connection());
    }

    @Override
    public void start(Chunk chunk, RowLayout layout) throws SQLException, TableChangedException {
        if (chunk.isPart() && !chunk.view().equals(view)) {
            throw new TableChangedException(
                    view.isEmpty()
                            ? "it was rewritten between two of its chunks"
                            : "the snapshot was lost between two of its chunks");
        }
        binary = layout.format().equals(Pg.BINARY);
        first = true;
        inspection = singlesOut ? new RowInspection(serverText, layout.columnNames(), schema().key()) : null;
        copy = lease.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut(scan.copy(layout, scan.condition(chunk))
                        + (serverText.isPresent() ? ServerText.UNCONVERTED : ""));
    }

    @Override
    public boolean fill(Batch batch) throws SQLException {
        CopyOut rows = requireNonNull(copy);
        while (!batch.isFull()) {
            byte[] row = waiting != null ? waiting : next(rows);
            waiting = null;
            if (row == null) {
                return false;
            }
            if (!batch.offer(row)) {
                waiting = row;
                break;
            }
        }
        return true;
    }

    /** The server sends a message for each row. In binary, the first also holds the header, and one more the trailer. */
    private byte @Nullable [] next(CopyOut rows) throws SQLException {
        byte[] row = rows.readFromCopy();
        if (row == null || !binary) {
            return row == null || inspection == null ? row : inspection.pass(row);
        }
        if (first) {
            first = false;
            row = Arrays.copyOfRange(row, BinaryRows.HEADER_BYTES, row.length);
        }
        return BinaryRows.isTrailer(row) ? rows.readFromCopy() : row;
    }

    @Override
    public void cancel() {
        lease.cancel();
    }

    @Override
    public void close() {
        if (copy != null && copy.isActive()) {
            // Hanging up is the quickest way to end a COPY, and the next connection joins the same snapshot.
            lease.abandon();
        }
        lease.close();
    }
}
