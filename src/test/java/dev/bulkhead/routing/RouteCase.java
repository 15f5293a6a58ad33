package dev.bulkhead.routing;

import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.ManyRoutesContext;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.test.junit5.CamelTestSupport;

/** Runs one of the route files with hand-written beans. What it hands to {@code direct:job-failed} is collected. */
public abstract class RouteCase extends CamelTestSupport {

    protected final List<Throwable> sharedFailures = new CopyOnWriteArrayList<>();
    protected final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    protected abstract String routeFile();

    protected abstract void bind(Beans beans);

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = new ManyRoutesContext();
        camel.build();
        camel.getPropertiesComponent().addInitialProperty("checkpoint.interval", "50");
        camel.getPropertiesComponent().addInitialProperty("checkpoint.timeout", "1000");
        camel.getRegistry().bind(MicrometerConstants.METRICS_REGISTRY_NAME, meters);
        bind(new Beans(camel.getRegistry()::bind));
        PluginHelper.getRoutesLoader(camel)
                .loadRoutes(PluginHelper.getResourceLoader(camel)
                        .resolveResource("classpath:dev/bulkhead/routes/" + routeFile()));
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("direct:job-failed")
                        .process(exchange -> sharedFailures.add(Beans.caught(exchange))));
        return camel;
    }
}
