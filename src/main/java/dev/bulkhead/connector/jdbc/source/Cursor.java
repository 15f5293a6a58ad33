package dev.bulkhead.connector.jdbc.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.jdbc.vendor.ColumnReader;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.connector.sql.Salvage;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Spells the rows of a result into batches, and fetches as many at once as their width allows. */
final class Cursor {

    private static final int MOST_FETCHED = 1000;

    /** Where a row may be of any size, the rows so far say little about the next ones. */
    private static final int MOST_FETCHED_UNBOUNDED = 32;

    private final ResultSet rows;
    private final List<String> selected;
    private final List<String> key;
    private final boolean singlesOut;
    private final int[] positions;
    private final List<ColumnReader> readers;
    private final int mostFetched;
    private int widestRow;

    /** With {@code singlesOut}, a row that cannot be read is passed over, and its refusal has what could be saved of it. */
    Cursor(
            Vendor vendor,
            ResultSet rows,
            RowLayout layout,
            List<String> selected,
            List<String> key,
            boolean singlesOut) {
        this.key = key;
        this.singlesOut = singlesOut;
        this.rows = rows;
        this.selected = selected;
        positions = layout.columns().stream()
                .mapToInt(column -> selected.indexOf(column.name()) + 1)
                .toArray();
        readers = layout.columns().stream()
                .map(column -> vendor.reader(column.type().kind(), layout.format()))
                .toList();
        mostFetched = layout.columns().stream().anyMatch(column -> isUnbounded(column.type()))
                ? MOST_FETCHED_UNBOUNDED
                : MOST_FETCHED;
    }

    private static boolean isUnbounded(DataType type) {
        Kind kind = type.kind();
        return (kind.isText() || kind.isBytes() || kind == Kind.JSON || kind == Kind.OTHER)
                && (type.size() == 0 || type.size() > Short.MAX_VALUE);
    }

    boolean fill(Batch batch) throws SQLException {
        RowEncoder out = new RowEncoder(batch);
        while (!batch.isFull()) {
            if (!rows.next()) {
                return false;
            }
            int start = batch.length();
            try {
                for (int column = 0; column < positions.length; column++) {
                    read(column, out);
                }
                out.endRow();
            } catch (Refusal refusal) {
                batch.dropUnfinishedRow();
                throw singlesOut ? refusal.skipping(salvage()) : refusal;
            }
            if (batch.length() - start > 2 * widestRow) {
                widestRow = batch.length() - start;
                rows.setFetchSize(Math.max(1, Math.min(mostFetched, Batch.MAX_BYTES / widestRow)));
            }
        }
        return true;
    }

    private void read(int column, RowEncoder out) throws SQLException {
        try {
            readers.get(column).read(rows, positions[column], out);
        } catch (IllegalArgumentException | SQLException unreadable) {
            if (unreadable instanceof SQLException failure && !Errors.isAboutData(failure)) {
                throw failure;
            }
            String name = selected.get(positions[column] - 1);
            throw new Refusal(
                            Scope.ROW,
                            WritePlan.locate(selected, key, at -> shown(at + 1), name) + ": "
                                    + Errors.message(unreadable),
                            "Fix the row at the source, or leave the column out with columns",
                            unreadable instanceof SQLException ? unreadable : null)
                    .in(name);
        }
    }

    private RowValues salvage() {
        return Salvage.of(
                positions.length,
                (column, out) -> readers.get(column).read(rows, positions[column], out),
                column -> shown(positions[column]));
    }

    /** Some drivers give a large value only once. Half a surrogate pair becomes a question mark. */
    private String shown(int position) {
        try {
            String text = Objects.requireNonNullElse(rows.getString(position), "NULL");
            return new String(Excerpt.of(text).getBytes(UTF_8), UTF_8);
        } catch (SQLException gone) {
            return "";
        }
    }
}
