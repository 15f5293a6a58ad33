package dev.bulkhead.routing.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.Mishaps;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import java.time.Instant;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Accompanies a unit through a route that users have had a hand in. Whatever their steps do, the unit is performed at most
 * once, what it has committed is counted, and otherwise its table fails, alone.
 */
public final class Escort implements Work {

    private final Work work;
    private final Workplace place;
    private final TableUnit unit;
    private @Nullable Fault refusal;
    private @Nullable Fault fault;
    private @Nullable Outcome outcome;
    private boolean settled;

    public Escort(Work work, Workplace place) {
        this.work = work;
        this.place = place;
        this.unit = TableUnit.of(place.job().name(), work);
    }

    /** Whether a user's step has thrown it, rather than the unit, the breaker or the JVM. */
    static boolean isForeign(@Nullable Throwable error) {
        return error != null
                && !(error instanceof Fault)
                && !(error instanceof CallNotPermittedException)
                && !(ErrorChain.root(error) instanceof OutOfMemoryError);
    }

    public TableUnit unit() {
        return unit;
    }

    /** Has it fail in the place of being performed, so that the table's breaker opens. */
    public void refuse(TableFailure failure) {
        refusal = new Fault.OfTable(failure);
    }

    @Override
    public TablePath path() {
        return work.path();
    }

    @Override
    public Outcome perform() throws Fault {
        try {
            if (refusal != null) {
                throw refusal;
            }
            outcome = outcome == null ? work.perform() : outcome;
            return outcome;
        } catch (RuntimeException thrown) {
            fault = thrown instanceof Fault known
                    ? known
                    : Judge.unforeseen(thrown, place.job().secrets());
            throw fault;
        }
    }

    @Override
    public void advance(Outcome result) {
        if (!settled) {
            settled = true;
            try {
                work.advance(result);
            } catch (RuntimeException unforeseen) {
                place.fail(unforeseen);
            }
        }
    }

    @Override
    public boolean quarantine(TableFailure failure) {
        settled = true;
        return work.quarantine(failure);
    }

    /** Takes the error of a step of the template. Returns whether that puts the table in quarantine. */
    boolean blame(Throwable error) {
        if (outcome == null) {
            return !settled && quarantine(failure("a step of the table's route", error));
        }
        // The unit has committed, and cannot be taken back.
        advance(outcome);
        place.listener()
                .warn(
                        path(),
                        "A step of the table's route failed after its unit was performed: "
                                + Mishaps.describe(error, place.job().secrets()));
        return false;
    }

    /** Does what the route has left undone. */
    void finish(Exchange exchange) {
        Exception error = exchange.getException() != null ? exchange.getException() : Beans.caught(exchange);
        if (settled || error instanceof CallNotPermittedException) {
            return;
        }
        if (outcome == null && fault instanceof Fault.OfTable own) {
            quarantine(own.failure());
        } else if (outcome == null && fault instanceof Fault.Shared) {
            place.fail(fault);
        } else if (error != null) {
            blame(error);
        } else if (outcome != null) {
            advance(outcome);
        } else if (!place.isHalted()) {
            blame(new IllegalStateException("the route ended without performing the unit"));
        }
    }

    public TableFailure failure(String step, Throwable error) {
        return new TableFailure(
                path(),
                Phase.RUNTIME_WRITE,
                "camel",
                ErrorChain.root(error).getClass().getName(),
                step + " failed: " + Mishaps.describe(error, place.job().secrets()),
                Instant.now(),
                null,
                "Mend that step in the job's routes, or what it depends on.",
                false);
    }
}
