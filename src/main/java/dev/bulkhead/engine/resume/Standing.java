package dev.bulkhead.engine.resume;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Journal;
import java.util.Collections;
import java.util.Optional;

/** What a job's journal says against changing a target outside a run. */
public final class Standing {

    private final Records records;
    private final boolean foreign;

    public Standing(Journal journal, End.Server source) throws Exception {
        records = new Records(journal);
        foreign = records.run()
                .filter(run -> Collections.disjoint(run.source(), RunNote.sourceOf(source)))
                .isPresent();
    }

    /** Why the table's target has to be left alone, if it has. */
    public Optional<String> objection(TablePath table) {
        if (foreign) {
            return Optional.of("the job last read another source database");
        }
        return records.of(table).has(TableNotes.DIVISION)
                ? Optional.of("a copy of the table is unfinished; run the job first")
                : Optional.empty();
    }
}
