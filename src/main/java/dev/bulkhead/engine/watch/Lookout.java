package dev.bulkhead.engine.watch;

import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What can be seen of a running job beyond its report. Any thread may call it. */
public interface Lookout {
    Recent recent();

    /** Of one table, or of the whole job. */
    Queues queues(Optional<TablePath> table);

    /** A table's oldest dead letters, as of the last checkpoint. */
    List<DeadLetter> letters(TablePath table, int most) throws IOException;
}
