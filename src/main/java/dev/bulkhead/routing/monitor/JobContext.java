package dev.bulkhead.routing.monitor;

import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ManyRoutesContext;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.StringHelper;

/** Shows a job's context, with a route for each of its tables. */
record JobContext(ManyRoutesContext context, Supplier<List<TableRoute>> routes) implements JobContextMBean {
    private static final String ID = "the-id";

    @Override
    public String getCamelId() {
        return EmbeddedMain.CONTEXT;
    }

    @Override
    public String getCamelVersion() {
        return context.getVersion();
    }

    @Override
    public String getState() {
        return context.getStatus().name();
    }

    @Override
    public long getUptimeMillis() {
        return context.getUptime().toMillis();
    }

    @Override
    public String dumpRoutesAsXml() throws Exception {
        RouteDefinition template = context.getRouteTemplateDefinition("table").asRouteDefinition();
        template.setId(ID);
        // Hawtio cannot draw a route that starts with its error handler.
        String xml = PluginHelper.getModelToXMLDumper(context)
                .dumpModelAsXml(context, template)
                .replaceAll("(?s)<\\?xml.*?>|<errorHandler>.*</errorHandler>", "");
        return routes.get().stream()
                .map(route -> xml.replace(ID, attribute(route.getRouteId())))
                .collect(Collectors.joining("", "<routes>", "</routes>"));
    }

    @Override
    public String dumpRoutesStatsAsXml(boolean fullStats, boolean includeProcessors) {
        return routes.get().stream()
                .map(route ->
                        "<routeStat id=\"%s\" state=\"%s\" exchangesCompleted=\"%s\" exchangesFailed=\"%s\" exchangesInflight=\"%s\"/>"
                                .formatted(
                                        attribute(route.getRouteId()),
                                        route.getState(),
                                        route.getExchangesCompleted(),
                                        route.getExchangesFailed(),
                                        route.getExchangesInflight()))
                .collect(Collectors.joining("", "<camelContextStat><routeStats>", "</routeStats></camelContextStat>"));
    }

    /** XML has no way of spelling most control characters. */
    private static String attribute(String text) {
        return StringHelper.xmlEncode(text).replaceAll("\\p{Cntrl}", "?");
    }
}
