package dev.bulkhead.job.yaml;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.option.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads the {@code KEY=VALUE} pairs of the command line. */
public final class Overrides {

    private static final Origin ORIGIN = new Origin(0, "--set");
    private static final Pattern ITEM = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\"?)++");

    private Overrides() {}

    /** The pair for a value that is to be taken as it is, with no reference expanded. */
    public static String literal(String key, String value) {
        return key + "=" + value.replace("${", "$${");
    }

    /** One layer for each pair, so that a later one wins. {@code keys} tells which of them take lists. */
    public static List<Value.Mapping> read(List<String> pairs, OptionRules keys, Consumer<Mistake> mistakes) {
        List<Value.Mapping> layers = new ArrayList<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                mistakes.accept(new Mistake(ORIGIN, "write KEY=VALUE, such as parallelism=4"));
                continue;
            }
            String key = pair.substring(0, equals).strip();
            try {
                layers.add(layer(key, value(keys, key, pair.substring(equals + 1))));
            } catch (InvalidJobException e) {
                e.mistakes().forEach(mistake -> mistakes.accept(new Mistake(ORIGIN, key + ": " + mistake.message())));
            }
        }
        return layers;
    }

    public static Value.Mapping layer(String key, Value value) {
        return new Value.Mapping(List.of(new Value.Entry(key, value, value.origin())), value.origin());
    }

    /** Only a list has any syntax, so that no password or SQL needs quoting for YAML's sake. */
    private static Value value(OptionRules keys, String key, String text) {
        if (keys.find(key)
                .filter(option -> option.type() instanceof ValueType.ListOf)
                .isEmpty()) {
            return new Value.Scalar(text, ORIGIN);
        }
        if (text.startsWith("[") || text.startsWith("{")) {
            return YamlValues.read(text, line -> ORIGIN);
        }
        return new Value.Sequence(
                ITEM.matcher(text)
                        .results()
                        .<Value>map(item -> new Value.Scalar(item.group().strip(), ORIGIN))
                        .toList(),
                ORIGIN);
    }
}
