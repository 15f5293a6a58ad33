package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Selection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of the job, and whether its changes can be followed.
 *
 * @param leaves what holds its rows: itself, or its partitions
 */
public record Candidate(Selection selection, Heap root, List<Heap> leaves, Survey survey) {
    private static final String BATCH = "Copy it in a batch job, or exclude it";

    /** Why it must not be published: the source would refuse updates, or the log could not keep a target right. */
    public Optional<Refusal> unfitness() {
        if (root.hidden()) {
            return Optional.of(Refusal.ofTable(
                            "row security would hide some of its rows from this user",
                            "Use the table's owner or a role with BYPASSRLS")
                    .showing(Evidence.of(Cause.ROW_SECURITY)));
        }
        return leaves.stream()
                .flatMap(leaf -> unfitness(leaf).stream())
                .findFirst()
                .or(this::unidentified);
    }

    private Optional<Refusal> unfitness(Heap leaf) {
        String it = call(leaf);
        if (leaf.kind() != 'r') {
            String kind = leaf.kind() == 'f' ? "a foreign table" : "a view";
            return Optional.of(Refusal.ofTable(it + " is " + kind + ", whose changes are not logged", BATCH));
        }
        if (!leaf.logged()) {
            return Optional.of(Refusal.ofTable(
                            it + " is unlogged",
                            "Run ALTER TABLE " + Pg.quote(leaf.path()) + " SET LOGGED, or exclude it")
                    .showing(Evidence.of(Cause.UNLOGGED).on(leaf.path())));
        }
        if (leaf.lacksIdentity()) {
            return Optional.of(Refusal.ofTable(
                            it
                                    + " has no replica identity, so the source would refuse its updates once it is published",
                            leaf.key().isEmpty()
                                    ? "Give it a primary key that is not deferrable, or run " + makeFull(leaf)
                                    : "Run ALTER TABLE " + Pg.quote(leaf.path()) + " REPLICA IDENTITY DEFAULT")
                    .showing(Evidence.of(Cause.NO_REPLICA_IDENTITY)
                            .on(leaf.path())
                            .in(leaf.key().stream().map(Evidence.Field::named).toList())));
        }
        boolean strict = survey.version() >= Publication.GENERATED_VERSION;
        return leaf.omitted(survey.publication()).stream()
                .filter(column -> leaf.full() ? strict : leaf.identity().contains(column))
                .findFirst()
                .map(column -> Refusal.ofTable(
                        "the replica identity of " + it + " includes the generated column " + column
                                + ", which the log omits",
                        generatedHint(leaf, column, strict)));
    }

    private String generatedHint(Heap leaf, String column, boolean strict) {
        if (!strict) {
            return "Run " + makeFull(leaf);
        }
        return leaf.stored().contains(column)
                ? "Run ALTER PUBLICATION " + survey.publication().name()
                        + " SET (publish_generated_columns = stored), or choose another REPLICA IDENTITY"
                : "Give it a primary key, and run ALTER TABLE " + Pg.quote(leaf.path()) + " REPLICA IDENTITY DEFAULT";
    }

    private Optional<Refusal> unidentified() {
        if (!identity().isEmpty()) {
            return Optional.empty();
        }
        return leaves.stream()
                .filter(leaf -> !leaf.full())
                .findFirst()
                .map(leaf -> isSelected(leaf.identity())
                        ? Refusal.ofTable(
                                "the replica identity of " + call(leaf) + " is no key of the whole table",
                                "Give the table a primary key that is each partition's identity, or run "
                                        + makeFull(leaf) + " and the same for the other partitions")
                        : Refusal.ofTable(
                                        "its columns in the job leave out a part of the replica identity ("
                                                + String.join(", ", leaf.identity()) + ")",
                                        "Add that to its columns, or run " + makeFull(leaf))
                                .showing(Evidence.of(Cause.NO_REPLICA_IDENTITY).on(leaf.path())));
    }

    /** See {@link LoggedTable#identity}. */
    public List<String> identity() {
        return Stream.of(root.key(), root.identity())
                .filter(key -> !key.isEmpty() && isSelected(key))
                .filter(key -> leaves.stream().allMatch(leaf -> leaf.tellsOld(key)))
                .findFirst()
                .orElse(List.of());
    }

    /** The leaves whose changes the log does not have. */
    List<Heap> unpublished() {
        return leaves.stream()
                .filter(leaf -> survey.publishedAs(leaf).isEmpty())
                .toList();
    }

    /** Whether the publication makes the source refuse some of its updates. */
    boolean isObstructed() {
        return leaves.stream()
                .anyMatch(
                        leaf -> leaf.lacksIdentity() && survey.publishedAs(leaf).isPresent());
    }

    /** Why the publication, as an administrator has set it up, does not serve. */
    private Optional<Refusal> mispublication() {
        Publication publication = survey.publication();
        String alter = "ALTER PUBLICATION " + publication.name();
        Optional<Heap> narrowed = relations().filter(publication::narrows).findFirst();
        if (narrowed.isPresent()) {
            String table = " TABLE ONLY " + Pg.quote(narrowed.get().path());
            return Optional.of(Refusal.ofTable(
                    "the publication " + publication.name() + " has a row filter or a column list for it",
                    "Use where and columns in the job instead, and run " + alter + " DROP" + table + "; " + alter
                            + " ADD" + table));
        }
        for (Heap leaf : leaves) {
            Heap as = survey.publishedAs(leaf).orElse(leaf);
            if (survey.lineage(root).skip(1).anyMatch(as::equals)) {
                return Optional.of(Refusal.ofTable(
                        "the publication " + publication.name() + " gives its changes as those of " + as.path(),
                        "Follow that table instead, or run " + alter + " SET (publish_via_partition_root = false)"));
            }
            // The log would announce one's identity, and give the other's old values.
            if (as.full() != leaf.full() || !Set.copyOf(as.identity()).equals(Set.copyOf(leaf.identity()))) {
                return Optional.of(Refusal.ofTable(
                        call(leaf) + " is published as " + as.path() + ", whose replica identity is another",
                        "Give both the same REPLICA IDENTITY, or run " + alter
                                + " SET (publish_via_partition_root = false)"));
            }
        }
        return Optional.empty();
    }

    /** Why the user cannot publish what is missing. */
    private Optional<Refusal> prohibition() {
        Publication publication = survey.publication();
        return unpublished().stream()
                .filter(leaf -> !publication.alterable() || !leaf.owned())
                .findFirst()
                .map(leaf -> Refusal.ofTable(
                                call(leaf) + " is not in the publication " + publication.name()
                                        + ", and this user does not own "
                                        + (publication.alterable() ? "the table" : "the publication"),
                                "As an owner of both, run ALTER PUBLICATION " + publication.name() + " ADD TABLE "
                                        + (root.isPartitioned() ? "" : "ONLY ") + Pg.quote(root.path()))
                        .showing(Evidence.of(Cause.NOT_PUBLISHED).naming(publication.name())));
    }

    /** Why the log cannot have its changes, whatever Bulkhead does. */
    Optional<Refusal> refusal() {
        return unfitness().or(this::mispublication).or(this::prohibition);
    }

    /** Whatever may stand for it in a publication. */
    Stream<Heap> relations() {
        return Stream.concat(Stream.of(root), leaves.stream()).flatMap(survey::lineage);
    }

    /** The way to it from each relation under which the log gives its changes. */
    Map<Long, Route> routes() {
        Set<Long> parts = leaves.stream()
                .map(leaf -> survey.publishedAs(leaf).orElse(leaf))
                .filter(part -> survey.lineage(part).anyMatch(root::equals))
                .map(Heap::oid)
                .collect(Collectors.toSet());
        return parts.stream()
                .collect(Collectors.toMap(oid -> oid, oid -> new Route(root.path(), oid == root.oid(), parts)));
    }

    public boolean isSelected(List<String> columns) {
        return columns.stream().allMatch(selection::selects);
    }

    private String call(Heap leaf) {
        return leaf.equals(root) ? "the table" : "its partition " + leaf.path();
    }

    private static String makeFull(Heap leaf) {
        return "ALTER TABLE " + Pg.quote(leaf.path()) + " REPLICA IDENTITY FULL";
    }
}
