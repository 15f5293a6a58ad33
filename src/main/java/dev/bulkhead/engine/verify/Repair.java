package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Counterpart;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Mender;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Sink;
import java.util.Optional;

/** Repairs one target in one transaction. */
final class Repair {

    private final Subject subject;
    private final Side side;
    private volatile boolean partial;

    Repair(Subject subject, Side side) {
        this.subject = subject;
        this.side = side;
    }

    Subject subject() {
        return subject;
    }

    /** Whether a failure may have left some of the changes in the target. */
    boolean mayBePartial() {
        return partial;
    }

    /** Whether rows may be deleted, so that the foreign keys which point to the target have to be out of the way. */
    private boolean deletes() {
        return has(Fixes.Sort.DELETE) || mayReplace();
    }

    private boolean mayReplace() {
        Pairing pairing = subject.pairing();
        return has(Fixes.Sort.CHANGE) && !pairing.table().destination().merged() && pairing.mayTradeValues();
    }

    private boolean has(Fixes.Sort sort) {
        return subject.fixes().stream().anyMatch(fixes -> fixes.has(sort));
    }

    /** What the sink has to prepare for, whatever the job's own save modes are. */
    Destination destination() {
        return subject.pairing()
                .table()
                .destination()
                .withoutCustomSql()
                .withModes(
                        SchemaSaveMode.ERROR_WHEN_SCHEMA_NOT_EXIST,
                        Optional.of(deletes() ? DataSaveMode.DROP_DATA : DataSaveMode.APPEND_DATA));
    }

    void run(Sink sink, Hands hands) {
        Trouble.in(Phase.RUNTIME_WRITE, () -> {
            Counterpart counterpart = sink.counterpart(subject.pairing().schema(), destination());
            if (!subject.pairing().isTo(counterpart)) {
                throw Refusal.ofTable("the target was altered after it was compared", "Run verify --repair again");
            }
            return attempt(counterpart, hands, false) || attempt(counterpart, hands, true);
        });
    }

    /** Returns false if the changed rows cannot be updated, as when unique values trade places, but may be replaced. */
    private boolean attempt(Counterpart counterpart, Hands hands, boolean replace) throws Exception {
        try (Mender mender = hands.hold(counterpart.mend())) {
            try {
                return apply(mender, replace);
            } catch (Exception failure) {
                if (mender.rollsBack()) {
                    throw failure;
                }
                // What was written stays, and trying again would add it once more.
                partial = true;
                throw new Refusal(
                        Scope.TABLE,
                        side.diagnose(failure).message(),
                        "The target has no transactions and may be repaired in part. Run verify --repair again",
                        failure);
            }
        }
    }

    private boolean apply(Mender mender, boolean replace) throws Exception {
        send(Fixes.Sort.DELETE, Fixes.Part.IDENTITY, mender::delete);
        if (replace) {
            send(Fixes.Sort.CHANGE, Fixes.Part.IDENTITY, mender::delete);
            send(Fixes.Sort.CHANGE, Fixes.Part.SOURCE_AND_OWN, mender::restore);
        } else if (!updated(mender)) {
            return false;
        }
        send(Fixes.Sort.RESTORE, Fixes.Part.SOURCE_AND_OWN, mender::restore);
        send(Fixes.Sort.INSERT, Fixes.Part.SOURCE, mender::insert);
        try {
            mender.commit();
        } catch (Refusal unknownOutcome) {
            partial = true;
            throw unknownOutcome;
        }
        return true;
    }

    private boolean updated(Mender mender) throws Exception {
        try {
            send(Fixes.Sort.CHANGE, Fixes.Part.SOURCE, mender::update);
            return true;
        } catch (Exception refused) {
            if (mayReplace() && side.diagnose(refused).scope() == Scope.ROW) {
                return false;
            }
            throw refused;
        }
    }

    private void send(Fixes.Sort sort, Fixes.Part part, Fixes.Step step) throws Exception {
        for (Fixes fixes : subject.fixes()) {
            fixes.send(sort, part, step);
        }
    }
}
