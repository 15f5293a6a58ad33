package dev.bulkhead.manual;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How far the tests take a block, and why no further. A block that no rule here covers fails. */
record Treatment(Depth depth, String reason) {

    enum Depth {
        RUN,
        COMPILED,
        VALIDATED,
        EXEMPT
    }

    /** Commands and jobs that are not run, by a pattern that is found in them. */
    private static final List<Map.Entry<String, String>> NOT_RUN = List.of(
            entry("^(mvn|git|bin/test|bin/bench|bin/soak)\\b", "it builds, or starts a suite of its own"),
            entry("^(docker|kubectl|helm)\\b", "it needs a container engine or a cluster"),
            entry("^(useradd|systemctl)\\b", "it changes the machine"),
            entry("^my-program \\||\\| nc ", "it feeds an agent from another program"),
            entry("/consumers/", "it needs the state that a Camel application leaves"),
            entry("security\\.protocol:", "it needs a broker with the reader's logins and certificates"),
            entry("^ *catalog:", "it needs a vendor's REST catalog"),
            entry("jdbc:h2:tcp:", "it needs an H2 server"));

    static Treatment of(Block block) {
        if (block.isShell() || block.isJob() || block.isAgent() || block.isRoutes() || block.isDatasources()) {
            return NOT_RUN.stream()
                    .filter(rule -> block.has(rule.getKey()))
                    .map(rule -> new Treatment(Depth.VALIDATED, rule.getValue()))
                    .findFirst()
                    .orElse(new Treatment(Depth.RUN, ""));
        }
        return switch (block.language()) {
            case "sql", "ini" -> new Treatment(Depth.RUN, "");
            case "java" -> new Treatment(Depth.COMPILED, "");
            case "json" -> new Treatment(Depth.VALIDATED, "it shows a format");
            case "xml", "yaml" -> new Treatment(Depth.VALIDATED, "another program reads it");
            case "", "text", "mermaid" -> {
                if (block.has("^(bin/\\w+ |bulkhead (?!journal \\d)|(source|sink)[.:]\\S*( |$))")) {
                    throw new AssertionError(
                            block + " holds a command or a job. Label it sh or yaml, so that it is run");
                }
                yield new Treatment(Depth.EXEMPT, "it is output or a diagram");
            }
            default ->
                throw new AssertionError(block + ": nothing tests " + block.language() + ". Add a rule to Treatment");
        };
    }

    @Override
    public String toString() {
        return depth.name().toLowerCase(Locale.ROOT) + (reason.isEmpty() ? "" : ", since " + reason);
    }
}
