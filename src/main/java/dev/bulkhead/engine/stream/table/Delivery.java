package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.engine.letters.Sifting;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.trace.Trail;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Commit;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.ChangeWriter;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a slice of a table's changes from its queue to its target, in one transaction with the table's bookmark. */
public final class Delivery {
    /** What a slice has brought. It is the table's to take note of. */
    record Delivered(
            ChangeQueue.Cursor cursor,
            Bookmark bookmark,
            @Override long rows,
            Duration took) implements Outcome {}

    /** The change at which the table's structure changes: the parcel's {@code at}th, between two of its bytes. */
    private record Declined(Parcel parcel, int at, int from, int to) {}

    /** A slice ends with the first transaction that reaches beyond this size. A larger one is applied in such pieces. */
    public static final int PIECE_BYTES = 1 << 20;

    private final Setup setup;
    private final Slice slice;
    private final Attempt attempt;
    private final Fitting fitting;
    private final ChangeQueue.Cursor cursor;
    private final Frontier frontier;
    private final Sifting sifting;
    private final Ration ration;
    private @Nullable ChangeWriter writer;
    private @Nullable Declined declined;
    private boolean askedWhatIsAllowed;
    private long changes;
    private int pieceBytes;
    private String transaction = "";

    Delivery(Setup setup, Slice slice, Attempt attempt, Fitting fitting) throws Exception {
        this.setup = setup;
        this.slice = slice;
        this.attempt = attempt;
        this.fitting = fitting;
        this.cursor = slice.queue().cursor();
        this.frontier = new Frontier(slice.bookmark().reach(), setup.log()::position);
        this.ration = new Ration(setup.place(), slice.table(), attempt);
        this.sifting = setup.admissions().begin(fitting, attempt, setup.place().judge());
    }

    /** Few changes are only readied, as a {@link Rider}. */
    Outcome run(Rereading.Need need, long mostChanges) throws Exception {
        attempt.enter(Phase.RUNTIME_READ);
        ChangeDecoder decoder =
                attempt.hold(fitting.source().decoder(fitting.target().layout()));
        Rereading rereading = new Rereading(
                decoder,
                setup.log().canFetch(),
                fitting,
                need,
                attempt,
                sifting::tolerates,
                () -> setup.log().locate(transaction));
        Optional<JointWriter.Share> share = Optional.empty();
        Lot lot = decoder.lot();
        attempt.gather(lot);
        for (boolean more = true; more || decoder.hasMore(); ) {
            attempt.enter(Phase.RUNTIME_READ);
            if (!decoder.hasMore()) {
                more = fill(decoder, mostChanges);
            }
            Changes piece = drain(decoder);
            ration.recount(decoder);
            ration.await();
            slice.trail().ifPresent(Trail::decoded);
            boolean alone = !more && !decoder.hasMore() && writer == null && !lot.hasReceipt();
            if (alone && slice.mayRide() && Rider.fits(piece) && !rereading.concerns(piece)) {
                share = fitting.target().share(piece);
            }
            if (share.isEmpty()) {
                rereading.resolve(piece, this::apply, this::setAside);
            } else {
                attempt.moved(piece.bytes());
            }
            slice.trail().ifPresent(Trail::written);
        }
        attempt.releaseReader();
        slice.awaitsSender(lot.awaitsSender());
        if (declined != null && changes == 0) {
            return turn(declined);
        }
        Bookmark last = slice.bookmark();
        long rows = ration.rows();
        if (!frontier.hasMoved() && cursor.offset() == last.offset()) {
            return new Delivered(cursor, last, 0, attempt.age());
        }
        Bookmark next =
                new Bookmark(last.number() + 1, last.origin(), frontier.reach(), cursor.offset(), last.rows() + rows);
        Edit edit = next.after(Optional.of(last), slice.path());
        if (share.isPresent()) {
            return new Rider(slice, share.get(), edit, new Delivered(cursor, next, rows, attempt.age()));
        }
        Edit receipt = attempt.receipt(lot);
        ChangeWriter open = writer();
        if (!receipt.isEmpty()) {
            open.record(receipt);
        }
        sifting.finish(open, next.rows());
        attempt.enter(Phase.CHECKPOINT);
        open.commit(Step.SLICE, edit);
        lot.committed();
        ration.settle();
        setup.admissions().committed(sifting, setup.place().listener());
        return new Delivered(cursor, next, rows, attempt.age());
    }

    /** How many changes it has taken from the queue so far. */
    long taken() {
        return changes;
    }

    /** The next piece, after setting aside the rows that the decoder skips on its way there. */
    private Changes drain(ChangeDecoder decoder) throws Exception {
        while (true) {
            boolean maySkip = decoder.hasMore();
            try {
                return decoder.drain();
            } catch (Refusal refusal) {
                if (!maySkip || refusal.skipped().isEmpty() || !sifting.tolerates(refusal)) {
                    throw refusal;
                }
                sifting.skipped(writer(), refusal);
                attempt.enter(Phase.RUNTIME_READ);
            }
        }
    }

    /** Gives the decoder a piece, and says whether the slice needs another. */
    private boolean fill(ChangeDecoder decoder, long mostChanges) throws Exception {
        boolean taken = false;
        for (Optional<Parcel> next = cursor.peek(); next.isPresent(); next = cursor.peek()) {
            if (ration.isCut() || (ration.isSpent() && !frontier.isWithinTransaction())) {
                return false;
            }
            if (pieceBytes >= PIECE_BYTES || changes == mostChanges) {
                pieceBytes = 0;
                return changes < mostChanges
                        && frontier.isWithinTransaction()
                        && !slice.queue().isCuttable();
            }
            Parcel parcel = next.get();
            if (taken
                    && fitting.target().showsPositions()
                    && !parcel.transaction().equals(transaction)) {
                return true;
            }
            taken = true;
            transaction = parcel.transaction();
            String position = fitting.target().layout().history() ? setup.log().locate(transaction) : "";
            decoder.committedAt(new Commit(parcel.committedMillis(), position));
            int had = frontier.had(parcel);
            int upTo = had + (int) Math.min(parcel.count() - had, mostChanges - changes);
            ByteBuffer packed = ByteBuffer.wrap(parcel.changes());
            for (int at = 0; at < upTo && had < upTo; at++) {
                int end = packed.getInt() + packed.position();
                if (at >= had && ration.isCut()) {
                    upTo = at;
                } else if (at >= had
                        && !decoder.add(
                                parcel.transaction(), parcel.layout(), parcel.changes(), packed.position(), end)) {
                    declined = new Declined(parcel, at, packed.position(), end);
                    upTo = at;
                } else if (at >= had) {
                    ration.take(end - packed.position());
                }
                packed.position(end);
            }
            if (slice.trail().isPresent()) {
                slice.trail().get().take(upTo - had, parcel.committedMillis(), cursor::arrivalNanos);
            }
            frontier.pass(parcel, upTo);
            changes += upTo - had;
            pieceBytes += parcel.weight();
            if (upTo < parcel.count()) {
                return false;
            }
            cursor.pass();
        }
        return false;
    }

    /** The changes before it have committed in an earlier slice. */
    private Delivered turn(Declined change) throws Exception {
        Parcel parcel = change.parcel();
        attempt.enterUnwatched(Phase.SOURCE_INIT);
        LoggedTable.Turn turn = fitting.source()
                .after(parcel.transaction(), parcel.layout(), parcel.changes(), change.from(), change.to());
        if (turn.spent()) {
            frontier.pass(parcel, change.at() + 1);
            if (change.at() + 1 == parcel.count()) {
                cursor.pass();
            }
        } else if (turn.succession().next().equals(fitting.structure())) {
            throw new TableChangedException("the log has a change to it that its structure does not explain");
        }
        return new Turning(setup, slice, attempt).at(cursor, frontier.reach(), turn.succession(), parcel.transaction());
    }

    /** Before a row counts as refused. */
    private void askWhatIsAllowed() throws Exception {
        if (!askedWhatIsAllowed) {
            askedWhatIsAllowed = true;
            attempt.enter(Phase.RUNTIME_READ);
            Optional<Succession> loosened =
                    fitting.source().loosened().filter(any -> !any.next().equals(fitting.structure()));
            if (loosened.isPresent()) {
                throw new Turning.Loosened(loosened.get());
            }
            attempt.enter(Phase.RUNTIME_WRITE);
        }
    }

    private void apply(Changes piece) throws Exception {
        if (!piece.ops().isEmpty()) {
            sifting.apply(writer(), piece, this::askWhatIsAllowed);
            attempt.moved(piece.bytes());
        }
        setup.place().checkpoints().acknowledge(slice.table());
    }

    private void setAside(Changes.Op op, RowCursor row, Exception error) throws Exception {
        if (op == Changes.Op.DELETE) {
            sifting.withdraw(row);
        } else if (sifting.tolerates(error)) {
            sifting.unreadable(writer(), row, error);
        } else {
            attempt.enter(Phase.RUNTIME_READ);
            throw error;
        }
    }

    private ChangeWriter writer() throws Exception {
        attempt.enter(Phase.RUNTIME_WRITE);
        if (writer == null) {
            writer = attempt.hold(fitting.target().open());
            writer.onProgress(attempt.progress(setup.place().checkpoints(), slice.table()));
        }
        if (fitting.target().showsPositions() && !transaction.isEmpty()) {
            writer.reach(setup.log().locate(transaction));
        }
        return writer;
    }
}
