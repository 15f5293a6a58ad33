package dev.bulkhead.routing.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.CamelSpec;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.option.Mistake;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** Loads a job's own route files beside Bulkhead's, and refuses what would displace a part of the engine unasked. */
public final class RouteFiles {

    public static final String TEMPLATE = "table";

    /** They stand in the template's file, and so come along when that is copied. */
    private static final Set<String> REPLACEABLE = Set.of("unit-done", "unit-failed");

    private final ManyRoutesContext context;
    private final Function<Throwable, String> wording;
    private final List<Mistake> mistakes = new ArrayList<>();
    private boolean templateReplaced;

    private RouteFiles(ManyRoutesContext context, Function<Throwable, String> wording) {
        this.context = context;
        this.wording = wording;
    }

    /** Throws an {@link InvalidJobException}. */
    public static void load(
            List<CamelSpec.RouteFile> files, ManyRoutesContext context, Function<Throwable, String> wording) {
        RouteFiles loader = new RouteFiles(context, wording);
        for (int at = 0; at < files.size(); at++) {
            loader.load(files.get(at), at + 1);
        }
        if (!loader.mistakes.isEmpty()) {
            throw new InvalidJobException(loader.mistakes);
        }
    }

    private void load(CamelSpec.RouteFile file, int number) {
        List<RouteDefinition> routes = List.copyOf(context.getRouteDefinitions());
        List<RouteTemplateDefinition> templates = List.copyOf(context.getRouteTemplateDefinitions());
        int configurations = context.getRouteConfigurationDefinitions().size();
        Consumer<String> problems = problem -> mistakes.add(file.mistake(problem));
        try {
            // Camel chooses its parser by the name's ending.
            PluginHelper.getRoutesLoader(context)
                    .loadRoutes(ResourceHelper.fromBytes(
                            "routes-" + number + ".yaml", file.text().getBytes(UTF_8)));
            checkRoutes(routes, problems);
            replaceTemplate(templates, problems);
        } catch (Exception | LinkageError | StackOverflowError broken) {
            problems.accept("cannot be loaded: " + wording.apply(broken));
        }
        if (context.getRouteConfigurationDefinitions().stream()
                .skip(configurations)
                .anyMatch(configuration ->
                        configuration.getId() == null || configuration.getId().equals("*"))) {
            problems.accept(
                    "has a routeConfiguration for all routes, which would take over Bulkhead's handling of errors; give"
                            + " it an id, and name that in your routes' routeConfigurationId");
        }
    }

    private void checkRoutes(List<RouteDefinition> earlier, Consumer<String> problems) {
        for (RouteDefinition route : context.getRouteDefinitions()) {
            String id = route.getId();
            if (!earlier.contains(route)
                    && id != null
                    && !REPLACEABLE.contains(id)
                    && (id.matches("(?s)table-.*\\..*")
                            || earlier.stream().anyMatch(other -> id.equals(other.getId())))) {
                problems.accept(
                        "has a route with the id " + id + ", which Bulkhead or an earlier file uses; rename it");
            }
        }
    }

    private void replaceTemplate(List<RouteTemplateDefinition> earlier, Consumer<String> problems) throws Exception {
        for (RouteTemplateDefinition template : List.copyOf(context.getRouteTemplateDefinitions())) {
            if (!earlier.contains(template) && TEMPLATE.equals(template.getId())) {
                if (templateReplaced) {
                    problems.accept("replaces the template " + TEMPLATE + " a second time; keep one");
                }
                templateReplaced = true;
                context.removeRouteTemplateDefinitions(earlier.stream()
                        .filter(other -> TEMPLATE.equals(other.getId()))
                        .toList());
                checkTemplate(template.getRoute(), problems);
            }
        }
    }

    private static void checkTemplate(RouteDefinition route, Consumer<String> problems) {
        if (route.getInput() == null || !route.getInput().getEndpointUri().matches("direct:.*\\{\\{number}}.*")) {
            problems.accept("has a table template that does not start from direct:table-{{number}}; make it do so");
        }
        if (ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), ProcessDefinition.class).stream()
                .noneMatch(step -> "perform".equals(step.getRef()))) {
            problems.accept("has a table template that would copy nothing; give it the step process: {ref: perform}");
        }
    }
}
