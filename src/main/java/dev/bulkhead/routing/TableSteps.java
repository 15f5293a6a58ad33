package dev.bulkhead.routing;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.table.Outcome;
import dev.bulkhead.engine.table.TableWork;
import dev.bulkhead.engine.table.Unit;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import java.util.Objects;
import org.apache.camel.Exchange;

/** The beans of {@code routes/table.yaml}. */
final class TableSteps {

    private record Done(Unit unit, Outcome outcome) {}

    private TableSteps() {}

    static void bind(Beans beans, TableWork work) {
        beans.step("copy", exchange -> {
            Unit unit = unit(exchange);
            exchange.getMessage().setBody(new Done(unit, work.copy(unit)));
        });
        beans.step("advance", exchange -> {
            Done done = exchange.getMessage().getMandatoryBody(Done.class);
            work.advance(done.unit(), done.outcome());
            exchange.getMessage().setHeader("rows", done.outcome().rows());
        });
        beans.step("quarantine", exchange -> {
            boolean first = work.quarantine(unit(exchange), (Fault.OfTable) Beans.caught(exchange));
            exchange.getMessage().setHeader("tables", first ? 1 : 0);
        });
        beans.condition(
                "isTransient",
                exchange -> Objects.requireNonNullElseGet(exchange.getException(), () -> Beans.caught(exchange))
                        instanceof Fault.Transient);
        beans.condition("isTablesFault", exchange -> Beans.caught(exchange) instanceof Fault.OfTable);
        beans.condition("isTurnedAway", exchange -> Beans.caught(exchange) instanceof CallNotPermittedException);
        beans.registry().accept("redeliveries", new Redeliveries(work::redeliver));
    }

    private static Unit unit(Exchange exchange) {
        return exchange.getMessage().getBody(Unit.class);
    }
}
