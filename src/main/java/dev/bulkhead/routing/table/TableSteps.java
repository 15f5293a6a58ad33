package dev.bulkhead.routing.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Task;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.routing.context.Beans;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The beans of {@code routes/table.yaml}. */
public final class TableSteps {

    /** Properties, since a user's step may replace the body. */
    private static final String TASK = "BulkheadTask";

    private static final String OUTCOME = "BulkheadOutcome";

    private TableSteps() {}

    static void load(Exchange exchange, Task task) {
        exchange.setProperty(TASK, task);
        if (task instanceof Escort escort) {
            escort.unit().fill(exchange.getMessage());
        }
    }

    /** The workers take the deliveries that follow transient faults. */
    public static void bind(Beans beans, Executor workers) {
        beans.step(
                "perform",
                exchange -> exchange.setProperty(OUTCOME, task(exchange).perform()));
        beans.step("advance", exchange -> {
            Outcome outcome = outcome(exchange);
            if (outcome != null) {
                task(exchange).advance(outcome);
                // Camel's meters match each header against a pattern that they compile anew.
                exchange.setProperty("rows", outcome.rows());
            }
        });
        beans.condition(
                "isFinal",
                exchange -> Optional.ofNullable(outcome(exchange))
                        .filter(Outcome::isFinal)
                        .isPresent());
        beans.step("quarantine", exchange -> {
            boolean first = Beans.caught(exchange) instanceof Fault.OfTable own
                    ? ((Work) task(exchange)).quarantine(own.failure())
                    : ((Escort) task(exchange)).blame(Beans.caught(exchange));
            exchange.getMessage().setHeader("tables", first ? 1 : 0);
        });
        beans.condition(
                "isTransient",
                exchange -> Objects.requireNonNullElseGet(exchange.getException(), () -> Beans.caught(exchange))
                        instanceof Fault.Transient);
        beans.condition(
                "isTablesFault",
                exchange -> Beans.caught(exchange) instanceof Fault.OfTable
                        || (task(exchange) instanceof Escort && Escort.isForeign(Beans.caught(exchange))));
        beans.condition("isTurnedAway", exchange -> Beans.caught(exchange) instanceof CallNotPermittedException);
        beans.registry().accept("redeliveries", new Redeliveries(workers));
    }

    private static Task task(Exchange exchange) {
        return exchange.getProperty(TASK, Task.class);
    }

    /** Null if a user's template has gone round the step that performs the unit. */
    private static @Nullable Outcome outcome(Exchange exchange) {
        return exchange.getProperty(OUTCOME, Outcome.class);
    }
}
