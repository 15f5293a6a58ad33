package dev.bulkhead.option;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Assigns the keys of one map to their options, whether they are written dotted or nested. */
final class Settings {

    /** {@code name} is the key within a map option, and empty for any other option. */
    record Setting(Option<?> option, String name, Value value, Origin origin) {}

    /** A longer key is rather a key and its value that lack the space between them, so the rest is not shown. */
    private static final Pattern SHOWN = Pattern.compile("[^:=\\s]{0,80}");

    private final Map<String, Option<?>> options = new HashMap<>();
    private final Set<String> sections = new HashSet<>();
    private final Map<String, String> unavailable;
    private final Consumer<Mistake> mistakes;
    private final Map<String, Setting> found = new LinkedHashMap<>();

    private Settings(OptionRules rules, Map<String, String> unavailable, Consumer<Mistake> mistakes) {
        this.unavailable = unavailable;
        this.mistakes = mistakes;
        for (Option<?> option : rules.options()) {
            String key = option.key();
            options.put(key, option);
            for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
                sections.add(key.substring(0, dot));
            }
        }
    }

    /** The settings by their full keys. */
    static Map<String, Setting> of(
            Value.Mapping mapping, OptionRules rules, Map<String, String> unavailable, Consumer<Mistake> mistakes) {
        Settings settings = new Settings(rules, unavailable, mistakes);
        settings.walk("", mapping);
        return settings.found;
    }

    private void walk(String prefix, Value.Mapping mapping) {
        Map<String, Origin> seen = new HashMap<>();
        Origin secret = Origin.NOWHERE;
        for (Value.Entry entry : mapping.entries()) {
            String key = prefix + entry.key();
            Option<?> option = owner(key);
            Origin first = seen.putIfAbsent(entry.key(), entry.origin());
            if (entry.origin().equals(secret) && entry.value() instanceof Value.Empty && !options.containsKey(key)) {
                report(entry, "a comma cuts a value in two; put that value in quotes");
            } else if (option == null && !sections.contains(key)) {
                report(entry, unknown(key));
            } else if (first != null) {
                reportTwice(key, entry, first);
            } else if (option == null || isInnerMap(option, key, entry.value())) {
                descend(key, entry);
            } else {
                assign(option, key, entry);
                secret = option.secret() ? entry.origin() : secret;
            }
        }
    }

    private @Nullable Option<?> owner(String key) {
        Option<?> option = options.get(key);
        for (int dot = key.indexOf('.'); option == null && dot > 0; dot = key.indexOf('.', dot + 1)) {
            Option<?> outer = options.get(key.substring(0, dot));
            option = outer != null && outer.type() instanceof ValueType.TextMap ? outer : null;
        }
        return option;
    }

    private static boolean isInnerMap(Option<?> option, String key, Value value) {
        return option.type() instanceof ValueType.TextMap
                && (key.equals(option.key()) || value instanceof Value.Mapping);
    }

    private void descend(String key, Value.Entry entry) {
        if (entry.value() instanceof Value.Mapping inner) {
            walk(key + ".", inner);
        } else if (!(entry.value() instanceof Value.Empty)) {
            report(entry, key + " must be a map; write its keys indented below it, each as key: value");
        }
    }

    private void assign(Option<?> option, String key, Value.Entry entry) {
        boolean ignoresCase = option.type() instanceof ValueType.TextMap map && map.ignoresCase();
        String full = ignoresCase ? key.toLowerCase(Locale.ROOT) : key;
        String name = full.substring(Math.min(full.length(), option.key().length() + 1));
        Setting first = found.putIfAbsent(full, new Setting(option, name, entry.value(), entry.origin()));
        if (first != null) {
            reportTwice(key, entry, first.origin());
        }
    }

    private String unknown(String key) {
        String reason = unavailable.get(key);
        if (reason != null) {
            return key + " " + reason;
        }
        String shown = shown(key);
        if (shown.contains("\u00A0")) {
            return "a key holds non-breaking spaces; replace them by ordinary ones";
        }
        if (!shown.equals(key) && (options.containsKey(shown) || sections.contains(shown))) {
            return "write " + shown + " as key: value, with a colon and a space";
        }
        Set<String> known = new HashSet<>(options.keySet());
        known.addAll(sections);
        return "unknown key " + shown
                + Spelling.nearest(shown, known)
                        .map(near -> "; the nearest known key is " + near)
                        .orElse("");
    }

    static String shown(String key) {
        Matcher start = SHOWN.matcher(key);
        return start.lookingAt() ? start.group() : "";
    }

    private void reportTwice(String key, Value.Entry entry, Origin first) {
        report(entry, shown(key) + " is set twice, also at " + first.label() + "; keep one");
    }

    private void report(Value.Entry entry, String message) {
        mistakes.accept(new Mistake(entry.origin(), message));
    }
}
