package dev.bulkhead.routing.hook;

import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Mishaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.service.ServiceHelper;

/** Where a user's route attaches to its job: {@code bulkhead-step:NAME} or {@code bulkhead-event:TYPES}. */
public final class Hook extends DefaultEndpoint implements MultipleConsumersSupport {

    public static final String STEP = "bulkhead-step";
    public static final String EVENT = "bulkhead-event";

    /** A route that starts at a hook. */
    public record Entrance(Hook hook, Consumer consumer) {

        /** Returns when the exchange has completed, and throws what it failed with. */
        void call(java.util.function.Consumer<Message> filler) throws Exception {
            Exchange exchange = hook.createExchange();
            filler.accept(exchange.getMessage());
            consumer.getProcessor().process(exchange);
            Optional<Exception> failure = Mishaps.failureOf(exchange);
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
    }

    private final String scheme;
    private final String name;
    private final List<TablePattern> tables;
    private final List<TablePattern> except;

    private Hook(String uri, Hooks component, String name, List<TablePattern> tables, List<TablePattern> except) {
        super(uri, component);
        this.scheme = component.scheme;
        this.name = name;
        this.tables = tables;
        this.except = except;
    }

    static void install(CamelContext context) {
        context.addComponent(STEP, new Hooks(STEP));
        context.addComponent(EVENT, new Hooks(EVENT));
    }

    /** The routes that have started, in the order of their files. */
    public static List<Entrance> entrances(CamelContext context, String scheme) {
        return context.getRoutes().stream()
                .filter(route -> route.getEndpoint() instanceof Hook hook && hook.scheme.equals(scheme))
                .filter(route -> ServiceHelper.isStarted(route.getConsumer()))
                .map(route -> new Entrance((Hook) route.getEndpoint(), route.getConsumer()))
                .toList();
    }

    /** A misspelt table would otherwise go without its step, unnoticed. */
    public static void warnOfIdle(CamelContext context, JobReport report, Warnings warnings) {
        Stream.of(STEP, EVENT)
                .flatMap(scheme -> entrances(context, scheme).stream())
                .map(Entrance::hook)
                .forEach(hook -> hook.tables.stream()
                        .filter(pattern ->
                                report.tables().stream().noneMatch(table -> matches(List.of(pattern), table.table())))
                        .forEach(pattern -> warnings.warn(
                                "No table of this run matches " + pattern + ", which " + hook.label() + " names.")));
    }

    String name() {
        return name;
    }

    String label() {
        return scheme + ":" + name;
    }

    boolean concerns(TablePath table) {
        return (tables.isEmpty() || matches(tables, table)) && !matches(except, table);
    }

    private static boolean matches(List<TablePattern> patterns, TablePath table) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(table, table.schema()));
    }

    @Override
    public Producer createProducer() {
        throw new IllegalArgumentException(label() + " can only start a route; write it after from");
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        return new DefaultConsumer(this, processor);
    }

    @Override
    public boolean isMultipleConsumersSupported() {
        return true;
    }

    private static final class Hooks extends DefaultComponent {

        private final String scheme;

        Hooks(String scheme) {
            this.scheme = scheme;
        }

        @Override
        protected Endpoint createEndpoint(String uri, String name, Map<String, Object> parameters) {
            if (scheme.equals(EVENT)) {
                var unused = Listeners.types(name);
            }
            return new Hook(uri, this, name, patterns(parameters, "tables"), patterns(parameters, "except"));
        }

        private List<TablePattern> patterns(Map<String, Object> parameters, String key) {
            List<TablePattern> patterns = new ArrayList<>();
            try {
                UriLists.take(parameters, key).forEach(text -> patterns.add(TablePattern.parse(text)));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("an entry of " + key + " " + e.getMessage());
            }
            return patterns;
        }
    }
}
