package dev.bulkhead.plugin;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The existing target of a table, as far as comparing and repairing it are concerned. */
public interface Counterpart {

    /** The columns that a copy writes, in the target's order. */
    List<Pair> pairs();

    /** The target's columns by which a copy matches rows; empty if there are none. */
    List<String> key();

    /** The target's further columns that hold values of their own. */
    List<String> ownColumns();

    /** The columns by which {@link Mender#delete} finds rows. */
    List<String> identity();

    /** In which to read the source. It is {@link RowFormat#TEXT}, or differs from it only in how it spells values. */
    RowFormat sourceFormat();

    /** In which to read the target, likewise. */
    RowFormat targetFormat();

    /**
     * Takes a connection and starts a transaction. Foreign keys are out of the way as far as the inspected destination
     * asks for it: only under {@link DataSaveMode#DROP_DATA} may rows be deleted.
     */
    Mender mend() throws Exception;

    /**
     * A source's column and the target's.
     *
     * @param fit turns a value into what a copy hands to the target, or throws an {@link IllegalArgumentException} that
     *     says why the target cannot hold it; empty if every value is handed over as it is
     */
    record Pair(Column source, String target, Optional<UnaryOperator<String>> fit) {}
}
