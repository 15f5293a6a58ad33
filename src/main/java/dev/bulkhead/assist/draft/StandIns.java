package dev.bulkhead.assist.draft;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.option.Mistake;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Values for the variables that a draft needs and the user has yet to set, so that the rest of it can be validated. */
final class StandIns {

    private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$\\{([A-Za-z_]\\w*+)}");

    /** These are filled in by a run, and are mistakes anywhere else. */
    private static final Set<String> PLACEHOLDERS = Set.of("database_name", "schema_name", "table_name", "table");

    private static final String POSTGRES = "postgresql://unset.invalid/unset";
    private static final String MYSQL = "mysql://unset.invalid/unset";

    private static final List<String> CANDIDATES = List.of(
            "value-of-an-unset-variable",
            POSTGRES,
            "16",
            "unset.invalid:1",
            "https://unset.invalid/",
            "30s",
            "32MB",
            "false");

    private static final int MOST = 32;

    /** The lines in which each is used. */
    private final Map<String, Set<Integer>> unset = new LinkedHashMap<>();

    private final Map<String, String> scope;
    private final Entries entries;

    StandIns(Entries entries, Map<String, String> environment) {
        this.entries = entries;
        scope = new HashMap<>(environment);
        for (Entries.Entry entry : entries.all()) {
            REFERENCE
                    .matcher(entry.text())
                    .results()
                    .map(reference -> reference.group(1))
                    .filter(name -> !environment.containsKey(name) && !PLACEHOLDERS.contains(name))
                    .filter(name -> unset.size() < MOST || unset.containsKey(name))
                    .forEach(name -> unset.computeIfAbsent(name, first -> new HashSet<>())
                            .add(entry.line()));
        }
        unset.keySet().forEach(name -> scope.put(name, CANDIDATES.get(0)));
    }

    List<String> names() {
        return List.copyOf(unset.keySet());
    }

    /** Whether Camel would be given one, in which case what it makes of the job says nothing. */
    boolean reachCamel() {
        return entries.all().stream()
                .filter(entry -> entry.key().matches("routes|camel\\..*|sink\\.uri"))
                .anyMatch(entry ->
                        unset.keySet().stream().anyMatch(name -> entry.text().contains("${" + name + "}")));
    }

    /** Gives each variable the first value that its lines accept. The job is for looking at, and never to be connected. */
    Job parse(Function<Map<String, String>, Job> parser) {
        unset.forEach((name, lines) -> {
            String best = CANDIDATES.get(0);
            long fewest = Long.MAX_VALUE;
            for (int at = 0; at < CANDIDATES.size() && fewest > 0; at++) {
                scope.put(name, CANDIDATES.get(at));
                long found = mistakes(parser).stream()
                        .filter(mistake -> lines.contains(mistake.origin().line()))
                        .count();
                if (found < fewest) {
                    fewest = found;
                    best = CANDIDATES.get(at);
                }
            }
            scope.put(name, best);
        });
        unset.keySet().stream()
                .filter(name -> POSTGRES.equals(scope.get(name)))
                .forEach(name -> chooseDatabase(name, parser));
        return parser.apply(scope);
    }

    /** A URL chooses the connector, so the keys on other lines tell which one was meant. */
    private void chooseDatabase(String name, Function<Map<String, String>, Job> parser) {
        int asPostgres = mistakes(parser).size();
        scope.put(name, MYSQL);
        if (mistakes(parser).size() >= asPostgres) {
            scope.put(name, POSTGRES);
        }
    }

    private List<Mistake> mistakes(Function<Map<String, String>, Job> parser) {
        try {
            var unused = parser.apply(scope);
            return List.of();
        } catch (InvalidJobException invalid) {
            return invalid.mistakes();
        }
    }
}
