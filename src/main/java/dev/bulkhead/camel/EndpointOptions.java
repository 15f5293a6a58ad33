package dev.bulkhead.camel;

import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.RowKind;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.Outlet;
import dev.bulkhead.routing.hook.UriLists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a {@code bulkhead:} URI says.
 *
 * @param given the names of the options that it has, apart from the settings
 * @param settings as for {@code --set}
 */
record EndpointOptions(
        String file,
        Set<String> given,
        List<String> settings,
        List<TablePattern> tables,
        Optional<String> consumer,
        OptionalInt batchSize,
        List<String> rowErrors,
        Optional<TablePattern> table,
        List<String> key,
        Optional<RowKind> kind) {

    static final List<String> OF_CONSUMER = List.of("tables", "consumer", "batchSize", "rowErrors");
    static final List<String> OF_PRODUCER = List.of("table", "key", "kind");

    private static final String SET = "set.";

    /** Removes what it knows from the parameters. Camel refuses the rest. */
    static EndpointOptions take(String file, Map<String, Object> parameters) {
        if (file.isBlank()) {
            throw new IllegalArgumentException("Name a job file, as in bulkhead:shop.yaml");
        }
        List<String> settings = new ArrayList<>();
        for (String name : List.copyOf(parameters.keySet())) {
            if (name.startsWith(SET)) {
                settings.add(name.substring(SET.length()) + "="
                        + one(parameters, name, text -> text).orElseThrow());
            }
        }
        return new EndpointOptions(
                file,
                Set.copyOf(parameters.keySet()),
                settings,
                all(parameters, "tables", TablePattern::parse),
                one(
                        parameters,
                        "consumer",
                        new ScalarType.Text("[a-z0-9_]{1,30}", "up to 30 lower-case letters, digits and underscores")
                                ::parse),
                one(parameters, "batchSize", new ScalarType.Whole(1, Outlet.Unit.MOST_ROWS)::parse)
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                all(parameters, "rowErrors", text -> text),
                one(parameters, "table", TablePattern::parse),
                all(parameters, "key", text -> text.replaceAll("^\"(.*)\"$", "$1")),
                one(parameters, "kind", Bodies::kind));
    }

    void requireOnly(List<String> allowed, String place) {
        given.stream().filter(name -> !allowed.contains(name)).findFirst().ifPresent(name -> {
            throw new IllegalArgumentException("The option " + name + " has no meaning after " + place
                    + ", which takes " + String.join(", ", allowed) + " and set.KEY");
        });
    }

    boolean sets(String jobKey) {
        return settings.stream().anyMatch(setting -> setting.startsWith(jobKey + "="));
    }

    private static <T> Optional<T> one(Map<String, Object> parameters, String name, Function<String, T> reader) {
        Object value = parameters.remove(name);
        if (value instanceof List) {
            throw new IllegalArgumentException("The option " + name + " is set twice; keep one");
        }
        return named(
                name, () -> Optional.ofNullable(value).map(Object::toString).map(reader));
    }

    private static <T> List<T> all(Map<String, Object> parameters, String name, Function<String, T> reader) {
        return named(
                name, () -> UriLists.take(parameters, name).stream().map(reader).toList());
    }

    private static <T> T named(String name, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The option " + name + " " + e.getMessage());
        }
    }

    @Override
    public String toString() {
        return file;
    }
}
