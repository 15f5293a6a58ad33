package dev.bulkhead.assist.draft;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.TableEntry;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.SchemaSaveMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a run of a job would destroy. A model may write such a key unasked, and it is one line among many. */
final class Losses {

    private Losses() {}

    static List<String> of(Job job, Entries entries) {
        List<String> losses = new ArrayList<>();
        add("every target", Optional.of(job.sink().schemaSaveMode()), job.sink().dataSaveMode(), losses);
        for (TableEntry entry : job.source().tables()) {
            add("the target of " + entry.name(), entry.schemaSaveMode(), entry.dataSaveMode(), losses);
        }
        entries.find("source.post_sync_action")
                .filter(action -> !action.strip().equalsIgnoreCase("none"))
                .ifPresent(action -> losses.add(
                        "A run removes the source's files once they are copied (post_sync_action: " + action + ")."));
        return losses;
    }

    private static void add(
            String target, Optional<SchemaSaveMode> schema, Optional<DataSaveMode> data, List<String> losses) {
        if (schema.equals(Optional.of(SchemaSaveMode.RECREATE_SCHEMA))) {
            losses.add("A run drops " + target + " and creates it anew (RECREATE_SCHEMA).");
        }
        if (data.equals(Optional.of(DataSaveMode.DROP_DATA))) {
            losses.add("A run empties " + target + " of the rows that it holds (DROP_DATA).");
        }
        if (data.equals(Optional.of(DataSaveMode.CUSTOM_PROCESSING))) {
            losses.add("A run executes sink.custom_sql for " + target + " (CUSTOM_PROCESSING).");
        }
    }
}
