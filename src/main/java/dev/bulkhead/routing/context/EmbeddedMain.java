package dev.bulkhead.routing.context;

import dev.bulkhead.job.Job;
import dev.bulkhead.staging.StagingOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.engine.DefaultShutdownStrategy;
import org.apache.camel.main.Main;
import org.apache.camel.spi.RouteStartupOrder;

/** Camel Main, set up for a job that starts quickly, makes and retires many routes, and ends by itself. */
public final class EmbeddedMain extends Main {

    public static final String CONTEXT = "bulkhead";

    private final ManyRoutesContext context = new ManyRoutesContext();

    private final List<Consumer<ManyRoutesContext>> afterRoutes = new ArrayList<>();

    /** With the job's plugins, and the settings that the route files take from it. */
    public EmbeddedMain(Job job, Set<ShippedRoutes> routes) {
        this(routes);
        context.setApplicationContextClassLoader(job.plugins().loader());
        set("checkpoint.interval", job.checkpointInterval());
        set("checkpoint.timeout", job.checkpointTimeout());
        set("repair.interval", job.sink().end().options().get(StagingOptions.REPAIR_INTERVAL));
        job.streaming().ifPresent(spec -> set("discovery.interval", spec.discoveryInterval()));
        job.notifications().ifPresent(spec -> set("notify.interval", spec.interval()));
    }

    public EmbeddedMain(Set<ShippedRoutes> routes) {
        configure()
                .withName(CONTEXT)
                .withRoutesIncludePattern(
                        routes.stream().sorted().map(ShippedRoutes::location).collect(Collectors.joining(",")))
                .withAutoConfigurationEnvironmentVariablesEnabled(false)
                .withAutoConfigurationSystemPropertiesEnabled(false)
                .withStreamCachingEnabled(false)
                .withJmxEnabled(false);
        setDefaultPropertyPlaceholderLocation("false");
    }

    private void set(String key, Duration span) {
        addOverrideProperty(key, Long.toString(span.toMillis()));
    }

    public ManyRoutesContext context() {
        return context;
    }

    /** Runs once the properties are applied and the engine's routes are loaded, before any route is built. */
    public void afterRoutes(Consumer<ManyRoutesContext> action) {
        afterRoutes.add(action);
    }

    @Override
    protected void configureRoutes(CamelContext camel) throws Exception {
        super.configureRoutes(camel);
        afterRoutes.forEach(action -> action.accept(context));
    }

    @Override
    protected CamelContext createCamelContext() {
        context.getCamelContextExtension().setRegistry(registry);
        context.setShutdownStrategy(new AtOnce(context));
        return context;
    }

    /** Camel is stopped only when the job has ended, so there is no need for a thread that waits for them. */
    private static final class AtOnce extends DefaultShutdownStrategy {

        AtOnce(CamelContext context) {
            super(context);
        }

        @Override
        protected boolean doShutdown(
                CamelContext context,
                List<RouteStartupOrder> routes,
                long timeout,
                TimeUnit timeUnit,
                boolean suspendOnly,
                boolean abortAfterTimeout,
                boolean forceShutdown)
                throws Exception {
            if (suspendOnly) {
                return super.doShutdown(context, routes, timeout, timeUnit, true, abortAfterTimeout, forceShutdown);
            }
            shutdownRoutesNow(routes);
            return true;
        }
    }
}
