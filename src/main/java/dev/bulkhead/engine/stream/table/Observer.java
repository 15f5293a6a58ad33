package dev.bulkhead.engine.stream.table;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;

/** Hears of a streaming job's quarantines. It is called with a table's lock held, and so must not look at the tables. */
public interface Observer {
    /** Not called again for a probe that fails as expected. */
    void failed(TableFailure failure);

    void healed(TablePath table);

    /** A table has left the job, or fails for another reason than before. */
    void changed();
}
