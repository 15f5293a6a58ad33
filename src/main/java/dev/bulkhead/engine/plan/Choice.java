package dev.bulkhead.engine.plan;

import dev.bulkhead.job.TableEntry;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import java.util.Optional;

/** A table that the job names, with the entry whose settings hold for it. A missing one comes with the reason. */
record Choice(TablePath path, Optional<TableEntry> entry, Optional<Refusal> missing) {

    Selection selection() {
        return entry.map(settings -> new Selection(path, settings.where(), settings.columns(), settings.query()))
                .orElseGet(() -> Selection.whole(path));
    }
}
