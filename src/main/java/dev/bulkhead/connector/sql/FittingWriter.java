package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Passes each value through its column's {@link ValueFit} before it is written. */
final class FittingWriter implements RowWriter {

    private final RowWriter next;
    private final WritePlan plan;
    private final List<Optional<ValueFit>> fits;
    private final Batch fitted = new Batch();

    FittingWriter(RowWriter next, WritePlan plan, List<Optional<ValueFit>> fits) {
        this.next = next;
        this.plan = plan;
        this.fits = fits;
    }

    @Override
    public void write(Batch batch) throws SQLException {
        next.write(fit(batch));
        fitted.clear();
    }

    @Override
    public void send(Batch batch) throws SQLException {
        next.send(fit(batch));
        fitted.clear();
    }

    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        fitted.clear();
        fit(row, new RowEncoder(fitted));
        RowCursor key = new RowCursor(fitted, fits.size());
        key.next();
        return next.find(key, lock);
    }

    private Batch fit(Batch batch) {
        fitted.clear();
        RowEncoder out = new RowEncoder(fitted);
        RowCursor row = new RowCursor(batch, fits.size());
        while (row.next()) {
            fit(row, out);
        }
        return fitted;
    }

    private void fit(RowCursor row, RowEncoder out) {
        for (int column = 0; column < fits.size(); column++) {
            fit(row, column, out);
        }
        out.endRow();
    }

    private void fit(RowCursor row, int column, RowEncoder out) {
        Optional<ValueFit> fit = fits.get(column);
        if (fit.isEmpty() || row.isNull(column) || fit.get().passes(row.end(column) - row.start(column))) {
            out.verbatim(row.bytes(), row.start(column), row.end(column));
            return;
        }
        try {
            out.text(fit.get().apply(row.text(column)));
        } catch (IllegalArgumentException misfit) {
            throw plan.refuse(row, plan.columns().get(column).name(), String.valueOf(misfit.getMessage()), null);
        }
    }

    @Override
    public void close() throws SQLException {
        next.close();
    }
}
