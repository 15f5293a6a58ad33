package dev.bulkhead.routing.hook;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the {@code camel.*} keys that Camel Main would pass over in silence, or that would stop the engine. */
final class CamelProperties {

    /** Within these, Camel Main refuses what it does not know. */
    private static final List<String> GROUPS = List.of(
            "beans",
            "component",
            "context",
            "dataformat",
            "debug",
            "devConsole",
            "faulttolerance",
            "globalOptions",
            "health",
            "language",
            "lra",
            "main",
            "management",
            "mdc",
            "metrics",
            "opentelemetry",
            "opentelemetry2",
            "resilience4j",
            "rest",
            "routeTemplate",
            "server",
            "ssl",
            "startupCondition",
            "telemetryDev",
            "threadpool",
            "trace",
            "variable",
            "vault");

    private static final Pattern RESERVED = Pattern.compile(
            "camel\\.(routecontroller\\..*|(main|context)\\.("
                    + "(java)?routes.*|routefilter.*|autostartup.*|duration.*|autoconfiguration(?!logsummary).*|exchangefactory.*))");

    private CamelProperties() {}

    /** A key of another name is a placeholder of the user's, if one of the texts refers to it. */
    static List<Mistake> check(Set<String> keys, List<String> texts) {
        List<Mistake> mistakes = new ArrayList<>();
        for (String key : keys) {
            String plain = key.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
            String group = key.replace("-", "").split("[.\\[]", -1)[1];
            Pattern placeholder = Pattern.compile("\\{\\{\\??" + Pattern.quote(key) + "[}:]");
            if (RESERVED.matcher(plain).matches()) {
                mistakes.add(new Mistake(
                        Origin.NOWHERE,
                        key
                                + " decides which routes run, and for how long, which is Bulkhead's to do; remove it, and name route"
                                + " files under routes"));
            } else if (!(GROUPS.stream().anyMatch(group::equalsIgnoreCase) && key.matches("(?s)camel\\..+\\..+"))
                    && texts.stream()
                            .noneMatch(text -> placeholder.matcher(text).find())) {
                mistakes.add(new Mistake(
                        Origin.NOWHERE,
                        "unknown key " + key.split("[:=\\s]", -1)[0]
                                + ": Camel Main has no such property, and no route has it as a placeholder"
                                + Spelling.nearest(group, Set.copyOf(GROUPS))
                                        .map(near -> "; the nearest known keys start with camel." + near + ".")
                                        .orElse("")));
            }
        }
        return mistakes;
    }
}
