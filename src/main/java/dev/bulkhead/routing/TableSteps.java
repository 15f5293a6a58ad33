package dev.bulkhead.routing;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Task;
import dev.bulkhead.engine.work.Work;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.apache.camel.Exchange;

/** The beans of {@code routes/table.yaml}. */
final class TableSteps {
    private record Done(Task task, Outcome outcome) {}

    private TableSteps() {}

    /** The workers take the deliveries that follow transient faults. */
    static void bind(Beans beans, Executor workers) {
        beans.step("perform", exchange -> {
            Task task = exchange.getMessage().getMandatoryBody(Task.class);
            exchange.getMessage().setBody(new Done(task, task.perform()));
        });
        beans.step("advance", exchange -> {
            Done done = exchange.getMessage().getMandatoryBody(Done.class);
            done.task().advance(done.outcome());
            // Camel's meters match each header against a pattern that they compile anew.
            exchange.setProperty("rows", done.outcome().rows());
        });
        beans.condition(
                "isFinal",
                exchange -> exchange.getMessage().getBody(Done.class).outcome().isFinal());
        beans.step("quarantine", exchange -> {
            boolean first = work(exchange).quarantine(((Fault.OfTable) Beans.caught(exchange)).failure());
            exchange.getMessage().setHeader("tables", first ? 1 : 0);
        });
        beans.condition(
                "isTransient",
                exchange -> Objects.requireNonNullElseGet(exchange.getException(), () -> Beans.caught(exchange))
                        instanceof Fault.Transient);
        beans.condition("isTablesFault", exchange -> Beans.caught(exchange) instanceof Fault.OfTable);
        beans.condition("isTurnedAway", exchange -> Beans.caught(exchange) instanceof CallNotPermittedException);
        beans.registry().accept("redeliveries", new Redeliveries(workers));
    }

    private static Work work(Exchange exchange) {
        return exchange.getMessage().getBody(Work.class);
    }
}
