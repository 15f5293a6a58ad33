package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.wal.Visibility;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the publication to the job's tables. Partitions are listed one by one: a new one without a replica identity is then not
 * published, and so cannot make the source refuse updates.
 */
public final class Publisher {
    /** A subquery, or the time. */
    private static final Pattern UNSTEADY = Pattern.compile(
            "(?i)\\b(select|current_(date|time|timestamp)|localtime(stamp)?|now\\s*\\(|(clock|statement|transaction)_timestamp)(?!\\w)");

    /** It holds until another transaction commits, which spares an idle source the survey. */
    private record Answer(Visibility commits, List<Selection> tables, Map<TablePath, ChangeLog.Coverage> coverage) {}

    private final Errands errands;
    private final String name;
    private final Warnings warnings;
    private volatile Map<Long, List<Route>> routes = Map.of();
    private volatile @Nullable Answer settled;

    public Publisher(Errands errands, String name, Warnings warnings) {
        this.errands = errands;
        this.name = name;
        this.warnings = warnings;
    }

    /**
     * By the object ids in the log, as of the last {@link #publish}. A table that has left keeps its routes: it may come back
     * under the same mark, and only the reader's handler knows whether it has been given up by then.
     */
    public Map<Long, List<Route>> routes() {
        return routes;
    }

    public Map<TablePath, Refusal> predict(List<Selection> tables) throws SQLException {
        Survey survey = survey(tables);
        Map<TablePath, Refusal> refused = new LinkedHashMap<>();
        for (Selection selection : tables) {
            Optional<Candidate> table = survey.table(selection);
            table.filter(found -> !survey.publication().alterable() && found.isObstructed())
                    .ifPresent(this::warnOfObstruction);
            table.map(this::refusal)
                    .orElseGet(() -> Optional.of(Survey.missing()))
                    .ifPresent(refusal -> refused.put(selection.path(), refusal));
        }
        return refused;
    }

    public Map<TablePath, ChangeLog.Coverage> publish(List<Selection> tables) throws SQLException {
        Visibility commits = errands.ask(Visibility::of);
        Answer last = settled;
        if (last != null && last.commits().equals(commits) && last.tables().equals(tables)) {
            return last.coverage();
        }
        settled = null;
        Survey survey = grown(created(tables), tables);
        Amendment amendment = new Amendment(errands, name);
        // A table may lose its identity just before it is added, which the second round undoes.
        for (int round = 0; round < 2 && amend(survey, tables, amendment); round++) {
            survey = survey(tables);
        }
        route(survey, tables);
        Map<TablePath, ChangeLog.Coverage> coverage = new LinkedHashMap<>();
        for (Selection selection : tables) {
            coverage.put(
                    selection.path(),
                    survey.table(selection)
                            .map(table -> coverage(table, amendment))
                            .orElseGet(() -> new ChangeLog.Coverage.Refused(Survey.missing())));
        }
        if (!amendment.wasNeeded()) {
            settled = new Answer(commits, List.copyOf(tables), Map.copyOf(coverage));
        }
        return coverage;
    }

    private Survey created(List<Selection> tables) throws SQLException {
        Survey survey = survey(tables);
        Optional<Refusal> obstacle = survey.publication().obstacle();
        if (obstacle.isPresent()) {
            throw obstacle.get();
        }
        if (survey.publication().exists()) {
            return survey;
        }
        errands.write(survey.publication().creation());
        return survey(tables);
    }

    private Survey grown(Survey survey, List<Selection> tables) throws SQLException {
        List<Growth> growths = survey.tables(tables)
                .flatMap(table -> Growth.of(table).stream())
                .filter(growth -> growth.table().refusal().isEmpty())
                .toList();
        if (growths.isEmpty()) {
            return survey;
        }
        // No copy would make up for a first row that the reader passes over.
        route(survey, tables);
        boolean grown = false;
        for (Growth growth : growths) {
            grown |= growth.publish(errands);
        }
        return grown ? survey(tables) : survey;
    }

    private void route(Survey survey, List<Selection> tables) {
        Map<Long, List<Route>> found = new HashMap<>();
        survey.tables(tables)
                .forEach(table -> table.routes()
                        .forEach((oid, route) -> found.computeIfAbsent(oid, first -> new ArrayList<>(1))
                                .add(route)));
        Set<TablePath> present =
                survey.tables(tables).map(table -> table.root().path()).collect(Collectors.toSet());
        routes.forEach((oid, earlier) -> earlier.stream()
                .filter(route -> !present.contains(route.table()))
                .forEach(route ->
                        found.computeIfAbsent(oid, first -> new ArrayList<>(1)).add(route.astray())));
        routes = found;
    }

    private Survey survey(List<Selection> tables) throws SQLException {
        return errands.ask(connection -> Survey.of(connection, name, tables));
    }

    /** Whether anything was written. */
    private boolean amend(Survey survey, List<Selection> tables, Amendment amendment) throws SQLException {
        if (!survey.publication().alterable()) {
            return false;
        }
        Map<Long, TablePath> surplus = new HashMap<>();
        survey.publication().members().forEach((oid, member) -> surplus.put(oid, member.path()));
        Map<Long, TablePath> lacking = new LinkedHashMap<>();
        survey.tables(tables).filter(table -> table.unfitness().isEmpty()).forEach(table -> {
            table.relations().forEach(relation -> surplus.remove(relation.oid()));
            if (table.refusal().isEmpty()) {
                table.unpublished().forEach(leaf -> lacking.put(leaf.oid(), leaf.path()));
            }
        });
        boolean removed = amendment.remove(surplus);
        return amendment.add(lacking) || removed;
    }

    private ChangeLog.Coverage coverage(Candidate table, Amendment amendment) {
        if (table.isObstructed()) {
            warnOfObstruction(table);
        }
        return refusal(table)
                .map(Exception.class::cast)
                .or(() -> table.unpublished().stream().findFirst().map(leaf -> amendment.failure(leaf.oid())))
                .<ChangeLog.Coverage>map(ChangeLog.Coverage.Refused::new)
                .orElseGet(() -> new ChangeLog.Coverage.Logged(new Mark(table).text(), new Mark(table).shape()));
    }

    private Optional<Refusal> refusal(Candidate table) {
        if (table.selection().where().filter(UNSTEADY.asPredicate()).isPresent()) {
            warnings.warn(
                    table.root().path(),
                    "Its where depends on more than the row, but is applied to a row only when that changes.");
        }
        return table.refusal();
    }

    private void warnOfObstruction(Candidate table) {
        warnings.warn(
                table.root().path(),
                "In the publication " + name
                        + " without a replica identity, so the source refuses updates and deletes. "
                        + "Bulkhead cannot take it out now: give it a REPLICA IDENTITY, or have it taken out.");
    }
}
