package dev.bulkhead.routing.context;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Route;
import org.apache.camel.ServiceStatus;
import org.apache.camel.StartupListener;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.engine.RouteService;
import org.apache.camel.model.DefaultRouteTemplateContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RoutesDefinition;
import org.apache.camel.spi.ClassResolver;
import org.apache.camel.support.service.ServiceHelper;

/**
 * A context in which the ten thousandth route costs what the first did. Camel compares a route with all others when it
 * starts, stops or goes, to rule out clashes that the instances of one template cannot have. So Camel builds those, and
 * this class starts and stops them.
 */
public final class ManyRoutesContext extends DefaultCamelContext {
    private final Map<String, RouteService> instances = new ConcurrentHashMap<>();

    /** A user's routes may come from templates too, and those are Camel's to start. */
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();

    public ManyRoutesContext() {
        super(false);
    }

    @Override
    protected ClassResolver createClassResolver() {
        return new KnownResources(getCamelContextReference());
    }

    /** Starts an instance of a template. The caller keeps their ids and endpoints apart. */
    public Route instantiate(String template, String id, Map<String, Object> parameters) throws Exception {
        RouteDefinition definition = getRouteTemplateDefinition(template).asRouteDefinition();
        definition.setId(id);
        definition.setTemplateParameters(parameters);
        definition.setRouteTemplateContext(new DefaultRouteTemplateContext(this));
        RoutesDefinition preparer = new RoutesDefinition();
        preparer.setCamelContext(this);
        preparer.prepareRoute(definition);
        awaited.add(id);
        startRouteDefinitions(List.of(definition));
        return requireNonNull(instances.get(id)).getRoute();
    }

    @Override
    public void startRouteService(RouteService service, boolean addingRoutes) throws Exception {
        if (!awaited.remove(service.getId())) {
            super.startRouteService(service, addingRoutes);
            return;
        }
        instances.put(service.getId(), service);
        service.setUp();
        service.warmUp();
        // Some steps put off starting their producers until now.
        for (StartupListener listener : List.copyOf(getStartupListeners())) {
            listener.onCamelContextStarted(this, true);
        }
        ServiceHelper.startService(service.getInput());
        service.start();
    }

    /** Also those that have not started. */
    public List<Route> builtRoutes() {
        return getRouteServices().values().stream().map(RouteService::getRoute).toList();
    }

    /** Stops and removes an instance that is idle. */
    public void discard(String id) {
        RouteService service = instances.remove(id);
        if (service != null) {
            ServiceHelper.stopAndShutdownService(service.getInput());
            service.setRemovingRoutes(true);
            service.shutdown();
            removeEndpoint(service.getRoute().getEndpoint());
        }
    }

    @Override
    public ServiceStatus getRouteStatus(String id) {
        RouteService instance = instances.get(id);
        return instance != null ? instance.getStatus() : super.getRouteStatus(id);
    }

    @Override
    protected void doStop() throws Exception {
        instances.keySet().forEach(this::discard);
        super.doStop();
    }
}
