package dev.bulkhead.routing.table;

import dev.bulkhead.engine.fault.Fault;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.component.resilience4j.ResilienceProcessor;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.processor.DefaultProcessorFactory;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.spi.ProcessorFactory;

/**
 * Gives each {@code circuitBreaker} step a breaker of its own. Configured in YAML, Camel would swallow every exception
 * that the breaker does not record, and would bind the settings by reflection anew for each table.
 */
final class Breakers extends DefaultProcessorFactory {
    /** One fault of the table's own opens it until the engine probes, which a batch run never does. A long chunk is no fault. */
    private static final CircuitBreakerConfig CONFIG = CircuitBreakerConfig.custom()
            .recordExceptions(Fault.OfTable.class)
            .slidingWindowSize(1)
            .minimumNumberOfCalls(1)
            .permittedNumberOfCallsInHalfOpenState(1)
            .waitDurationInOpenState(Duration.ofDays(100_000))
            .slowCallDurationThreshold(Duration.ofDays(100_000))
            .writableStackTraceEnabled(false)
            .build();

    private final Map<String, CircuitBreaker> byRoute = new ConcurrentHashMap<>();

    void install(CamelContext context) {
        context.getCamelContextExtension().addContextPlugin(ProcessorFactory.class, this);
    }

    void halfOpen(String route) {
        CircuitBreaker breaker = byRoute.get(route);
        if (breaker != null && breaker.getState() == CircuitBreaker.State.OPEN) {
            breaker.transitionToHalfOpenState();
        }
    }

    void forget(String route) {
        byRoute.remove(route);
    }

    @Override
    public Processor createProcessor(Route route, NamedNode step) throws Exception {
        return step instanceof CircuitBreakerDefinition breaker
                ? new Guard(route, breaker).createProcessor()
                : super.createProcessor(route, step);
    }

    private final class Guard extends ProcessorReifier<CircuitBreakerDefinition> {
        Guard(Route route, CircuitBreakerDefinition definition) {
            super(route, definition);
        }

        /** It has no fallback, and turns a unit away with an exception. */
        @Override
        public Processor createProcessor() throws Exception {
            ResilienceProcessor guard =
                    new ResilienceProcessor(CONFIG, null, null, createChildProcessor(true), null, true, null, null);
            guard.setCircuitBreaker(byRoute.computeIfAbsent(route.getRouteId(), id -> CircuitBreaker.of(id, CONFIG)));
            return guard;
        }
    }
}
