package dev.bulkhead.engine.plan;

import dev.bulkhead.job.SourceSpec;
import dev.bulkhead.job.TableEntry;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Applies a job's {@code tables} and {@code exclude} to what the source lists. */
final class TableChooser {

    private final SourceSpec spec;
    private final End.Server server;
    private final Warnings warnings;

    TableChooser(SourceSpec spec, End.Server server, Warnings warnings) {
        this.spec = spec;
        this.server = server;
        this.warnings = warnings;
    }

    /** The chosen tables, in the order of their names. */
    List<Choice> choose(List<Source.Listed> listed) {
        Map<TablePath, Choice> chosen = new TreeMap<>();
        if (spec.tables().isEmpty()) {
            listed.stream()
                    .filter(this::isChosenByDefault)
                    .forEach(table ->
                            chosen.put(table.path(), new Choice(table.path(), Optional.empty(), Optional.empty())));
        }
        Set<TablePath> present = listed.stream().map(Source.Listed::path).collect(Collectors.toSet());
        for (TableEntry entry : spec.tables()) {
            for (Choice choice : entry.name().isGlob() ? byGlob(entry, listed) : List.of(byName(entry, present))) {
                chosen.merge(choice.path(), choice, (earlier, later) -> rank(later) > rank(earlier) ? later : earlier);
            }
        }
        chosen.keySet()
                .removeIf(path ->
                        spec.exclude().stream().anyMatch(pattern -> pattern.matches(path, server.defaultSchema())));
        if (awaitsTables()) {
            chosen.values().removeIf(choice -> choice.missing().isPresent());
        } else if (chosen.isEmpty()) {
            warnings.warn("There is nothing to copy: the source has no table that the job selects.");
        }
        return List.copyOf(chosen.values());
    }

    boolean awaitsTables() {
        return spec.end().connector().listens();
    }

    /** Where schemas are databases, the one in the URL is meant. */
    private boolean isChosenByDefault(Source.Listed table) {
        boolean oneSchema =
                server.database().isEmpty() && !server.defaultSchema().isEmpty();
        return !table.byNameOnly() && (!oneSchema || table.path().schema().equals(server.defaultSchema()));
    }

    private List<Choice> byGlob(TableEntry entry, List<Source.Listed> listed) {
        List<Choice> matches = listed.stream()
                .filter(table -> !table.byNameOnly() && entry.name().matches(table.path(), server.defaultSchema()))
                .map(table -> new Choice(table.path(), Optional.of(entry), Optional.empty()))
                .toList();
        if (matches.isEmpty() && !awaitsTables()) {
            warnings.warn("No table matches " + entry.name()
                    + ". Names are spelled as in the source's catalog, upper and lower case included.");
        }
        return matches;
    }

    private Choice byName(TableEntry entry, Set<TablePath> present) {
        TablePath path = entry.name().literal(server.defaultSchema());
        if (present.contains(path) || entry.query().isPresent()) {
            return new Choice(path, Optional.of(entry), Optional.empty());
        }
        Optional<TablePath> meant = present.stream()
                .filter(other -> other.table().equalsIgnoreCase(path.table()))
                .sorted()
                .findFirst();
        String hint = meant.map(other -> "Did you mean " + other + "? Names are spelled as in the source's catalog")
                .orElse("Correct the name in source.tables, or let this user see the table");
        return new Choice(
                path,
                Optional.of(entry),
                Optional.of(Refusal.ofTable("the table does not exist at the source", hint)
                        .showing(Evidence.of(Cause.MISSING_TABLE)
                                .naming(meant.map(TablePath::toString).orElse("")))));
    }

    /** A name beats a glob, and an entry with settings beats one without. */
    private static int rank(Choice choice) {
        TableEntry entry = choice.entry().orElseThrow();
        return (entry.name().isGlob() ? 0 : 2) + (entry.equals(TableEntry.of(entry.name())) ? 0 : 1);
    }
}
