package dev.bulkhead.routing.context;

import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;

/** Binds the steps and conditions that the routes refer to by name. */
public record Beans(BiConsumer<String, Object> registry) {

    /** Camel lets an {@link Error}, such as a full heap, fly past all handlers, unless it is set on the exchange. */
    public void step(String name, Processor step) {
        registry.accept(name, (Processor) exchange -> {
            try {
                step.process(exchange);
            } catch (Error fatal) {
                exchange.setException(fatal);
            }
        });
    }

    public void condition(String name, Predicate condition) {
        registry.accept(name, condition);
    }

    /** The error that sent an exchange to a dead-letter route. */
    public static Exception caught(Exchange exchange) {
        return exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class);
    }
}
