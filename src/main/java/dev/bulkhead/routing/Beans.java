package dev.bulkhead.routing;

import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;

/** Binds the steps and conditions that the routes refer to by name. */
record Beans(BiConsumer<String, Object> registry) {

    void step(String name, Processor step) {
        registry.accept(name, step);
    }

    void condition(String name, Predicate condition) {
        registry.accept(name, condition);
    }

    /** The error that sent an exchange to a dead-letter route. */
    static Exception caught(Exchange exchange) {
        return exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class);
    }
}
