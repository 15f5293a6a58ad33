package dev.bulkhead.engine.stream.table;

import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableFailure;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Why a table is in quarantine, when it is probed next, and how many fresh copies it has had. Its table's lock guards it. */
final class Health {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration HOUR = Duration.ofHours(1);

    private final StreamSpec spec;
    private final Probes probes;
    private final Clock clock;
    private final Deque<Instant> freshCopies = new ArrayDeque<>();
    private Optional<TableFailure> failure;
    private boolean confirmed;
    private boolean awaitsRows;
    private Duration pause = FIRST_PAUSE;
    private Instant nextProbe = Instant.MIN;
    private Optional<String> owed = Optional.empty();

    /** A failure that an earlier try has recorded is probed at once. */
    Health(StreamSpec spec, Probes probes, Clock clock, Optional<TableFailure> recorded) {
        this.spec = spec;
        this.probes = probes;
        this.clock = clock;
        this.failure = recorded;
    }

    Optional<TableFailure> failure() {
        return failure;
    }

    /** Whether this try has seen it fail, and no probe has been asked for since. */
    boolean isConfirmed() {
        return confirmed;
    }

    /** Returns whether that is news. */
    boolean fail(TableFailure cause) {
        Optional<TableFailure> before = failure;
        failure = Optional.of(
                before.map(first -> cause.since(first.firstFailureTime())).orElse(cause));
        pause = Collections.min(List.of(spec.healInterval(), before.isEmpty() ? FIRST_PAUSE : pause.multipliedBy(2)));
        nextProbe = probes.book(clock.instant(), pause, spec.healInterval());
        boolean news = !confirmed || !before.map(TableFailure::phase).equals(Optional.of(cause.phase()));
        confirmed = true;
        awaitsRows = false;
        return news;
    }

    /** Returns whether it had failed. */
    boolean heal() {
        boolean failed = failure.isPresent();
        failure = Optional.empty();
        confirmed = false;
        return failed;
    }

    /** A probe has had no rows at hand. Returns whether the failure was one of rows, so that only the next ones can tell. */
    boolean awaitRows() {
        awaitsRows =
                failure.filter(cause -> cause.phase() == Phase.RUNTIME_WRITE).isPresent();
        return awaitsRows;
    }

    /** Whether a slice is of use even without changes. */
    boolean wantsProbe() {
        return failure.isPresent() && !awaitsRows;
    }

    boolean allowsWork() {
        return failure.isEmpty() || !clock.instant().isBefore(nextProbe);
    }

    /** Someone has asked for it, or the cause is known to be gone. */
    void probeNow() {
        nextProbe = Instant.MIN;
        confirmed = false;
    }

    /** Its next copy is one that nobody has asked for. */
    void owe(String reason) {
        owed = Optional.of(reason);
    }

    void forgive() {
        owed = Optional.empty();
    }

    /** Counts the copy that is about to start, or says why there may be none. */
    Optional<Refusal> admitCopy() {
        Instant now = clock.instant();
        freshCopies.removeIf(time -> time.plus(HOUR).isBefore(now));
        if (owed.isPresent() && freshCopies.size() >= spec.freshCopies()) {
            return Optional.of(Refusal.ofTable(
                            "it needs a fresh copy, because " + owed.get() + ", and has had the " + spec.freshCopies()
                                    + " in an hour that multi_table.max_fresh_copies allows",
                            "Mend the cause, or raise the limit. bulkhead resync copies the table now")
                    .showing(Evidence.of(Cause.COPY_LIMIT)));
        }
        owed.ifPresent(any -> freshCopies.add(now));
        forgive();
        return Optional.empty();
    }
}
