package dev.bulkhead.routing.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ManyRoutesContext;
import dev.bulkhead.routing.context.RouteFiles;
import dev.bulkhead.routing.context.ShippedRoutes;
import dev.bulkhead.routing.table.TableSteps;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.Endpoint;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.Route;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;

/** Has Camel build what a job adds to it, without starting any of it, to find the mistakes. */
final class DryRun {

    private static final Pattern BEAN = Pattern.compile("(?:[rR]ef: |Strategy: |jdbc:|=#)(\\w+)");

    private static final Set<String> OPEN_TO_USERS = Set.of("unit-done", "unit-failed", "job-failed");

    private final Job job;
    private final Additions additions;
    private final EmbeddedMain main;
    private final ManyRoutesContext context;
    private final List<Mistake> mistakes = new ArrayList<>();

    DryRun(Job job) {
        this.job = job;
        this.additions = new Additions(job);
        this.main = new EmbeddedMain(job, EnumSet.allOf(ShippedRoutes.class));
        this.context = main.context();
    }

    /** Throws an {@link InvalidJobException}. */
    void run() {
        mistakes.addAll(CamelProperties.check(job.camel().properties().keySet(), texts()));
        try {
            if (mistakes.isEmpty()) {
                build();
            }
        } catch (Exception | LinkageError broken) {
            if (ErrorChain.root(broken) instanceof InvalidJobException invalid) {
                mistakes.addAll(invalid.mistakes());
            } else {
                report("Camel cannot set the job up: " + additions.describe(broken) + remedy(ErrorChain.root(broken)));
            }
        } finally {
            context.stop();
        }
        if (!mistakes.isEmpty()) {
            throw new InvalidJobException(mistakes);
        }
    }

    private List<String> texts() {
        List<String> texts = new ArrayList<>(job.camel().properties().values());
        job.camel().routes().forEach(file -> texts.add(file.text()));
        RoutedSink.of(job).flatMap(RoutedSink::uri).ifPresent(texts::add);
        return texts;
    }

    /** The engine's routes are there while the user's are loaded, for their ids and endpoints. They need a run to be built. */
    private void build() throws Exception {
        List<RouteDefinition> engine = new ArrayList<>();
        main.afterRoutes(any -> engine.addAll(context.getRouteDefinitions()));
        additions.addTo(main);
        main.init();
        checkBeans();
        TableSteps.bind(new Beans(main::bind), Runnable::run);
        engine.retainAll(context.getRouteDefinitions());
        context.removeRouteDefinitions(engine);
        context.addRouteFromTemplate("template " + RouteFiles.TEMPLATE, RouteFiles.TEMPLATE, Map.of("number", "0"));
        context.init();
        RoutedSink.of(job).flatMap(RoutedSink::uri).ifPresent(context::getEndpoint);
        checkDirect(engine);
    }

    private void checkBeans() throws IOException {
        for (ShippedRoutes file : ShippedRoutes.values()) {
            try (InputStream in = PluginHelper.getResourceLoader(context)
                    .resolveResource(file.location())
                    .getInputStream()) {
                BEAN.matcher(new String(in.readAllBytes(), UTF_8))
                        .results()
                        .map(match -> match.group(1))
                        .distinct()
                        .filter(name -> context.getRegistry().lookupByName(name) != null)
                        .forEach(name -> report("Bulkhead has a bean named " + name + " itself; rename yours"));
            }
        }
    }

    /** An exchange would wait half a minute for a route that does not exist. */
    private void checkDirect(List<RouteDefinition> engine) {
        Set<String> consumed = new HashSet<>();
        engine.forEach(route -> consumed.add(route.getInput().getEndpointUri()));
        for (Route route : context.builtRoutes()) {
            direct(route.getEndpoint())
                    .filter(uri -> !consumed.add(uri))
                    .ifPresent(uri ->
                            report("routes: Bulkhead or another route starts from " + uri + " already; rename it"));
        }
        engine.stream()
                .filter(route -> !OPEN_TO_USERS.contains(route.getId()))
                .map(route -> route.getInput().getEndpointUri())
                .filter(uri -> mistakes.isEmpty())
                .forEach(consumed::remove);
        for (Endpoint endpoint : context.getEndpoints()) {
            direct(endpoint)
                    .filter(consumed::add)
                    .ifPresent(uri -> report(
                            "no route starts from " + uri + "; add one to a file under routes, or correct the name"));
        }
    }

    private static Optional<String> direct(Endpoint endpoint) {
        return Optional.of(endpoint.getEndpointBaseUri().replaceFirst("://", ":"))
                .filter(uri -> uri.startsWith("direct:"));
    }

    private static String remedy(Throwable root) {
        boolean lacking = root instanceof NoSuchEndpointException
                || root instanceof ClassNotFoundException
                || root instanceof LinkageError;
        return lacking ? " (further jars go into plugins/)" : "";
    }

    private void report(String problem) {
        mistakes.add(new Mistake(Origin.NOWHERE, problem));
    }
}
