package dev.bulkhead.routing.hook;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an endpoint's option that holds names, with commas between them except inside double quotes. */
public final class UriLists {

    private static final Pattern ITEM = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\"?)++");

    private UriLists() {}

    /** Removes the option from the parameters. It may be repeated, but if it is there it must name something. */
    public static List<String> take(Map<String, Object> parameters, String key) {
        Object given = parameters.remove(key);
        if (given == null) {
            return List.of();
        }
        List<String> items = (given instanceof List<?> repeated ? repeated.stream() : Stream.of(given))
                .flatMap(text -> split(text.toString()).stream())
                .toList();
        if (items.isEmpty()) {
            throw new IllegalArgumentException("must not be empty; give " + key + " a name, or remove it");
        }
        return items;
    }

    public static List<String> split(String text) {
        return ITEM.matcher(text)
                .results()
                .map(item -> item.group().strip())
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
