package dev.bulkhead.assist.privacy;

import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One value of a job under its dotted key, however the file nests it. A list's entries share their key. */
record Setting(String key, String text, Origin origin) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\w++}");

    static List<Setting> in(Value.Mapping job) {
        List<Setting> all = new ArrayList<>();
        collect("", job, all);
        return all;
    }

    static boolean isVariable(String text) {
        return VARIABLE.matcher(text).matches();
    }

    /** Such as {@code source}. */
    String section() {
        return key.split("\\.", 2)[0];
    }

    private static void collect(String key, Value value, List<Setting> all) {
        if (value instanceof Value.Mapping map) {
            map.entries()
                    .forEach(entry ->
                            collect(key.isEmpty() ? entry.key() : key + "." + entry.key(), entry.value(), all));
        } else if (value instanceof Value.Sequence list) {
            list.items().forEach(item -> collect(key, item, all));
        } else if (value instanceof Value.Scalar scalar) {
            all.add(new Setting(key, scalar.text().strip(), scalar.origin()));
        }
    }
}
