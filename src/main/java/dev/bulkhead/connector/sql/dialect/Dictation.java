package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Batch;
import dev.bulkhead.plugin.JointWriter;
import java.util.Optional;

/** An editor that only writes its statements down, and presumes that they will find every row. */
public interface Dictation extends RowEditor {
    /** Takes rows that hold the plan's {@link ChangePlan#written} columns. */
    void insert(Batch rows);

    /** Nothing if some statement could not be written down. */
    Optional<JointWriter.Share> finish();
}
