package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.feed.Prelude;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.notes.Holdup;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.plugin.Note;
import java.util.Optional;

/** Makes each table's stream from what the journal and the backlog have of it. */
final class Newcomers {
    private final Setup setup;
    private final Outset outset;
    private final StreamRecords records;
    private final Prelude prelude;

    Newcomers(Setup setup, Outset outset) {
        this.setup = setup;
        this.outset = outset;
        this.records = outset.records();
        this.prelude = new Prelude(outset);
    }

    /** A table that the try starts with. */
    TableStream resuming(Draft.Entry table) {
        Optional<Bookmark> bookmark = records.bookmark(table.path());
        Optional<Bookmark> bare = prelude.bare(table);
        if (bare.isPresent()) {
            return new TableStream(
                    setup, table, bare, Holdup.of(1), setup.backlogs().empty(table.path(), 1, 0));
        }
        if (outset.start() != Outset.Start.RESUMED || !records.isCurrent(Note.subject(table.path()))) {
            return needingCopy(table, outset.start() == Outset.Start.AFRESH);
        }
        Bookmark last = bookmark.orElseThrow();
        long generation = last.origin().generation();
        Holdup holdup = records.holdup(table.path()).following(generation);
        String reason;
        if (!last.origin()
                .recipe()
                .fits(Recipe.of(setup.place().job(), table), last.origin().created())) {
            reason = "its settings have changed";
        } else if (!last.origin().isBare()
                && setup.shapers()
                        .of(table.path())
                        .current()
                        .filter(known -> !known.awaitsCopy())
                        .isEmpty()) {
            reason = "its last fresh copy has not arrived";
        } else if (!last.origin().isBare() && holdup.failure().isEmpty() && !hasTarget(table)) {
            reason = "its target has been dropped";
        } else {
            try {
                Backlog backlog = setup.backlogs().restore(table.path(), generation, last.offset(), holdup.parked());
                TableStream stream = new TableStream(setup, table, bookmark, holdup, backlog);
                stream.fitter().primer().run();
                return stream;
            } catch (Backlog.Damaged damage) {
                reason = String.valueOf(damage.getMessage());
            }
        }
        setup.place().listener().warn(table.path(), "Marked for a fresh copy, because " + reason + ".");
        return needingCopy(table, false);
    }

    /** A table that is found later. Whatever it had before, it has missed changes since. */
    TableStream joining(Draft.Entry table) {
        return needingCopy(table, false);
    }

    private boolean hasTarget(Draft.Entry table) {
        return Side.sink(setup.place().job()).call(() -> setup.sink().holds(table.destination(), false));
    }

    private TableStream needingCopy(Draft.Entry table, boolean afresh) {
        setup.backlogs().giveUp(records.holdup(table.path()).parked());
        Holdup holdup = prelude.needingCopy(table.path(), afresh);
        return new TableStream(
                setup,
                table,
                records.bookmark(table.path()),
                holdup,
                setup.backlogs().empty(table.path(), holdup.generation(), 0));
    }
}
