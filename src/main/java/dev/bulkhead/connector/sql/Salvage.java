package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gathers what can be had of a row that a reader cannot deliver whole. */
public final class Salvage {

    /** Appends one value of the row, or fails as it did when the row was read. */
    public interface Exactly {
        void read(int column, RowEncoder out) throws SQLException;
    }

    private Salvage() {}

    /** {@code roughly} gives a short likeness of a value that cannot be read exactly, or is too long */
    public static RowValues of(int columns, Exactly exactly, IntFunction<String> roughly) {
        List<@Nullable String> values = new ArrayList<>();
        Set<Integer> inexact = new TreeSet<>();
        for (int column = 0; column < columns; column++) {
            Optional<RowValues> exact =
                    attempt(exactly, column, Math.max(RowValues.EXCERPT, RowValues.MAX_BYTES / columns));
            values.add(exact.isPresent() ? exact.get().values().get(0) : roughly.apply(column));
            if (exact.isEmpty() || !exact.get().inexact().isEmpty()) {
                inexact.add(column);
            }
        }
        return new RowValues(values, inexact);
    }

    private static Optional<RowValues> attempt(Exactly exactly, int column, int mostBytes) {
        Batch value = new Batch();
        RowEncoder out = new RowEncoder(value);
        try {
            exactly.read(column, out);
        } catch (SQLException | IllegalArgumentException | Refusal unreadable) {
            return Optional.empty();
        }
        out.endRow();
        return value.length() > mostBytes ? Optional.empty() : Optional.of(RowValues.of(value, 1));
    }
}
