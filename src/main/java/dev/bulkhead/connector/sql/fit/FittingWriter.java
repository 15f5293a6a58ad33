package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Passes each value through its column's {@link ValueFit} before it is written. */
final class FittingWriter implements RowWriter {

    private static final int STEP_BYTES = 64 << 10;

    private final RowWriter next;
    private final RowFits fits;
    private final int[] concerned;
    private final Batch fitted = new Batch();

    FittingWriter(RowWriter next, RowFits fits) {
        this.next = next;
        this.fits = fits;
        this.concerned = fits.concerned();
    }

    @Override
    public void write(Batch batch) throws SQLException {
        RowCursor row = begin(batch);
        next.write(fitted, () -> fit(row, fitted.length() + STEP_BYTES));
        fitted.clear();
    }

    @Override
    public void send(Batch batch) throws SQLException {
        fit(begin(batch), Integer.MAX_VALUE);
        next.send(fitted);
        fitted.clear();
    }

    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        fitted.clear();
        fits.fit(row, new RowEncoder(fitted));
        RowCursor key = new RowCursor(fitted, fits.fits().size());
        key.next();
        return next.find(key, lock);
    }

    private RowCursor begin(Batch batch) {
        fitted.clear();
        return new RowCursor(batch, fits.fits().size());
    }

    /** Goes on until it has so many bytes. Returns false if the rows have run out before. */
    private boolean fit(RowCursor row, int bytes) {
        RowEncoder out = new RowEncoder(fitted);
        int last = fits.fits().size() - 1;
        while (fitted.length() < bytes) {
            if (!row.next()) {
                return false;
            } else if (passes(row)) {
                out.verbatim(row.bytes(), row.start(0), row.end(last));
                out.endRow();
            } else {
                fits.fit(row, out);
            }
        }
        return true;
    }

    private boolean passes(RowCursor row) {
        for (int column : concerned) {
            if (!fits.passes(row, column)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() throws SQLException {
        next.close();
    }
}
