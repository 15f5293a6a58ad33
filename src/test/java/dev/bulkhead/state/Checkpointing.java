package dev.bulkhead.state;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A job that never ends, in which one table gets a row between two checkpoints. */
final class Checkpointing {
    private final List<TableStatus> tables = new ArrayList<>();
    private final Random random = new Random(1);

    Checkpointing(int count) {
        for (int n = 0; n < count; n++) {
            tables.add(StateStoreContract.copied(new TablePath("public", "table_" + n), 1000));
        }
    }

    JobReport next() {
        int at = random.nextInt(tables.size());
        tables.set(
                at,
                StateStoreContract.copied(tables.get(at).table(), tables.get(at).rowsWritten() + 1));
        return StateStoreContract.report(JobStatus.RUNNING, tables);
    }
}
