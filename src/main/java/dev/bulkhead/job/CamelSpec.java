package dev.bulkhead.job;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a job adds to Camel Main.
 *
 * @param routes further files in the YAML DSL
 * @param properties under their full names
 * @param consumed whether a route of another application is its sink. It then goes on probing even if all its tables have failed
 */
public record CamelSpec(List<RouteFile> routes, Map<String, String> properties, boolean consumed) {

    /** A file as it was when the job was read, so that what runs is what was checked. */
    public record RouteFile(String name, String text, Origin origin) {

        /** The problem follows the file's name. */
        public Mistake mistake(String problem) {
            return new Mistake(origin, "routes: " + name + " " + problem);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static final int MAX_MEGABYTES = 2;

    private static final Option<List<String>> ROUTES = Option.of(
            "routes",
            new ValueType.ListOf<>(ScalarType.Text.NOT_BLANK, true),
            "Further [files in Camel's YAML DSL](routes.md), of up to " + MAX_MEGABYTES
                    + " MB each. Relative to the working folder.");

    private static final Option<Map<String, String>> PROPERTIES = Option.of(
                    "camel",
                    new ValueType.TextMap(ScalarType.Text.ANY, false),
                    "[Properties for Camel Main](routes.md#properties).")
            .asSecret();

    public static final OptionRules RULES = OptionRules.of(ROUTES, PROPERTIES);

    public static CamelSpec of(Options options, Connectors plugins, Consumer<Mistake> mistakes) {
        Map<String, String> properties = new LinkedHashMap<>();
        options.find(PROPERTIES).orElse(Map.of()).forEach((key, value) -> properties.put("camel." + key, value));
        return new CamelSpec(
                options.find(ROUTES).orElse(List.of()).stream()
                        .distinct()
                        .flatMap(name -> read(name, options.origin(ROUTES), mistakes).stream())
                        .toList(),
                properties,
                false);
    }

    public boolean isEmpty() {
        return routes.isEmpty() && properties.isEmpty();
    }

    @Override
    public String toString() {
        return routes + " " + properties.keySet();
    }

    private static Optional<RouteFile> read(String name, Origin origin, Consumer<Mistake> mistakes) {
        String problem;
        try {
            String text = TextFile.read(JobHome.path(name), MAX_MEGABYTES);
            if (isList(text)) {
                return Optional.of(new RouteFile(name, text, origin));
            }
            problem = "must be a YAML list, whose entries start like this: - route:";
        } catch (IOException e) {
            problem = e.getMessage()
                    + (JobHome.path(name).isAbsolute()
                            ? ""
                            : ". It is relative to the working folder, "
                                    + Path.of("").toAbsolutePath());
        } catch (InvalidPathException e) {
            problem = "is not a name that this system can use";
        }
        mistakes.accept(new RouteFile(name, "", origin).mistake(problem));
        return Optional.empty();
    }

    /** Camel would pass over anything else in silence. */
    private static boolean isList(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.matches("[#%].*|---\\s*(#.*)?"))
                .findFirst()
                .filter(line -> line.startsWith("-") || line.startsWith("["))
                .isPresent();
    }
}
