package dev.bulkhead.routing;

import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Route;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.engine.DefaultShutdownStrategy;
import org.apache.camel.impl.engine.RouteService;
import org.apache.camel.main.Main;
import org.apache.camel.spi.RouteStartupOrder;
import org.jspecify.annotations.Nullable;

/** Camel Main, set up for a job that starts quickly, makes and retires many routes, and ends by itself. */
final class EmbeddedMain extends Main {

    EmbeddedMain() {
        configure()
                .withAutoConfigurationEnvironmentVariablesEnabled(false)
                .withStreamCachingEnabled(false)
                .withJmxEnabled(false);
        setDefaultPropertyPlaceholderLocation("false");
    }

    @Override
    protected CamelContext createCamelContext() {
        CamelContext context = new QuickContext();
        context.getCamelContextExtension().setRegistry(registry);
        context.setShutdownStrategy(new AtOnce(context));
        return context;
    }

    /** Adding or removing a route makes Camel remove its namesake, which scans every route even if there is none. */
    private static final class QuickContext extends DefaultCamelContext {

        QuickContext() {
            super(false);
        }

        @Override
        public boolean removeRoute(String routeId) throws Exception {
            return getRouteStatus(routeId) != null && super.removeRoute(routeId);
        }

        @Override
        public void startRouteService(RouteService service, boolean addingRoutes) throws Exception {
            super.startRouteService(
                    addingRoutes && !(service instanceof KnownEndpoints)
                            ? new KnownEndpoints(service.getRoute())
                            : service,
                    addingRoutes);
        }
    }

    /** Removing a route makes Camel walk all the steps of every other, to learn their endpoints. Those never change. */
    private static final class KnownEndpoints extends RouteService {
        private @Nullable Set<Endpoint> endpoints;

        KnownEndpoints(Route route) {
            super(route);
        }

        @Override
        public Set<Endpoint> gatherEndpoints() {
            endpoints = endpoints == null ? super.gatherEndpoints() : endpoints;
            return endpoints;
        }
    }

    /** The engine stops only routes that it knows to be idle, so there is no need for a thread that waits for them. */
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
