package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.schema.LetterFit;
import dev.bulkhead.engine.schema.Shaper;
import dev.bulkhead.engine.schema.Shaping;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.util.Optional;

/** Records a table's next structure, together with its bookmark. The target follows in the next slice. */
record Turning(Setup setup, Slice slice, Attempt attempt) {
    /** Thrown through a delivery whose row the target may take once it allows what the source now does. */
    static final class Loosened extends Exception {
        private static final long serialVersionUID = 1L;

        final transient Succession succession;

        Loosened(Succession succession) {
            this.succession = succession;
        }
    }

    /** At a place in the log, up to which the cursor has come. */
    Delivery.Delivered at(ChangeQueue.Cursor cursor, Bookmark.Reach reach, Succession succession, String epoch)
            throws Exception {
        return record(cursor, reach, next(succession, epoch));
    }

    /** Where the table stands. */
    Delivery.Delivered loosen(Succession succession) throws Exception {
        Bookmark.Reach reach = slice.bookmark().reach();
        return at(slice.queue().cursor(), reach, succession, reach.whole().isEmpty() ? reach.seam() : reach.whole());
    }

    /** Nothing if the catalog has changed again, or is locked. The next look at the source brings another sighting. */
    Optional<Delivery.Delivered> settle(LoggedTable source, Settling.Sighting sighting) throws Exception {
        attempt.enterUnwatched(Phase.SOURCE_INIT);
        Optional<Succession> present;
        try {
            present = source.present(sighting.shape());
        } catch (Exception error) {
            if (error instanceof TableChangedException
                    || !Side.source(setup.place().job()).diagnose(error).blocked()) {
                throw error;
            }
            present = Optional.empty();
        }
        return present.isEmpty()
                ? Optional.empty()
                : Optional.of(record(
                        slice.queue().cursor(),
                        slice.bookmark().reach(),
                        next(present.get(), sighting.before().text()).settled(sighting.shape())));
    }

    private Shaping next(Succession succession, String epoch) throws Exception {
        Shaper shaper = slice.table().shaper();
        Draft.Entry table = slice.table().entry();
        boolean recopies = setup.log().inbox().map(Inbox::recopies).orElse(true);
        Shaping next = shaper.after(recopies ? succession : sparingOthers(succession), epoch, table.destination());
        if (setup.admissions().letters(slice.path()) > 0) {
            LoggedTable before = setup.log()
                    .recall(table.selection(), shaper.current().orElseThrow().structure());
            if (!next.owed().stream().allMatch(new LetterFit(before.identity())::outlasts)) {
                if (recopies) {
                    throw new TableChangedException("its dead letters would not fit its new structure");
                }
                requireNoRowsAside();
            }
        }
        return next;
    }

    private void requireNoRowsAside() throws Exception {
        if (setup.admissions().hasRowsAside(slice.path())) {
            throw Refusal.ofTable(
                    "its dead letters would not fit its new structure",
                    "Replay or discard the table's dead letters, and it goes on by itself");
        }
    }

    /** In a target that other tables share, a column can be neither renamed nor filled for one table's rows alone. */
    private Succession sparingOthers(Succession succession) {
        boolean touchesRows = !succession.renamed().isEmpty()
                || succession.added().values().stream().anyMatch(Optional::isPresent);
        if (!touchesRows || !slice.table().entry().destination().hasOtherTables()) {
            return succession;
        }
        setup.place()
                .listener()
                .warn(
                        slice.path(),
                        "Its earlier rows have NULL in a column that was renamed or added with a default, since they share their target with other tables'.");
        return Succession.byName(slice.table().shaper().current().orElseThrow().structure(), succession.next());
    }

    private Delivery.Delivered record(ChangeQueue.Cursor cursor, Bookmark.Reach reach, Shaping next) throws Exception {
        Shaper shaper = slice.table().shaper();
        Bookmark last = slice.bookmark();
        Bookmark bookmark = new Bookmark(
                last.number() + 1,
                last.origin().structured(Recipe.structure(next.structure().schema())),
                reach,
                Math.max(last.offset(), cursor.offset()),
                last.rows());
        attempt.enter(Phase.CHECKPOINT);
        setup.journal()
                .write(
                        Step.ALTER,
                        bookmark.after(Optional.of(last), slice.path()).and(shaper.edit(next)));
        shaper.accept(next);
        return new Delivery.Delivered(cursor, bookmark, 0, attempt.age());
    }
}
