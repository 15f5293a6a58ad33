package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The {@link ValueFit} of each column of a plan.
 *
 * @param fits empty for a column whose values are fine as they are
 * @param misfits the evidence for a value that the column at some position refuses
 */
public record RowFits(WritePlan plan, List<Optional<ValueFit>> fits, IntFunction<Evidence> misfits) {

    /** Whether any value of so many bytes is fine as it is. */
    public boolean passes(int column, int bytes) {
        Optional<ValueFit> fit = fits.get(column);
        return fit.isEmpty() || fit.get().passes(bytes);
    }

    /** The columns that have a fit. */
    int[] concerned() {
        return IntStream.range(0, fits.size())
                .filter(column -> fits.get(column).isPresent())
                .toArray();
    }

    /** Whether the value is sure to be fine as it is. */
    public boolean passes(RowCursor row, int column) {
        Optional<ValueFit> fit = fits.get(column);
        return fit.isEmpty() || fit.get().passes(row.bytes(), row.start(column), row.end(column)) || row.isNull(column);
    }

    void fit(RowCursor row, RowEncoder out) {
        for (int column = 0; column < fits.size(); column++) {
            fit(row, column, out);
        }
        out.endRow();
    }

    /** Appends the value as the target spells it, or refuses the row. */
    public void fit(RowCursor row, int column, RowEncoder out) {
        if (passes(row, column)) {
            out.verbatim(row.bytes(), row.start(column), row.end(column));
            return;
        }
        try {
            out.text(fits.get(column).orElseThrow().apply(row.text(column)));
        } catch (IllegalArgumentException misfit) {
            throw plan.refuse(row, plan.columns().get(column).name(), String.valueOf(misfit.getMessage()), null)
                    .showing(misfits.apply(column));
        }
    }
}
