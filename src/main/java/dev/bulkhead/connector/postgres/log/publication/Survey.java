package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The publication and some tables at one moment, found in a few queries that lock no table. */
public final class Survey {
    private final int version;
    private final Publication publication;
    private final TypeStamps types;
    private final Map<Long, Heap> byId = new HashMap<>();
    private final Map<TablePath, Heap> byName = new HashMap<>();
    private final Map<Long, List<Heap>> partitions = new HashMap<>();

    static Survey of(Connection connection, String name, List<Selection> tables) throws SQLException {
        return new Survey(connection, Publication.options(connection, name).withTables(connection), tables);
    }

    /** Cheaper, but does not know what is published. */
    public static Survey ofStructure(Connection connection, String name, List<Selection> tables) throws SQLException {
        return new Survey(connection, Publication.options(connection, name), tables);
    }

    private Survey(Connection connection, Publication publication, List<Selection> tables) throws SQLException {
        version = Pg.version(connection);
        this.publication = publication;
        for (Heap heap :
                Heap.read(connection, tables.stream().map(Selection::path).toList())) {
            byId.put(heap.oid(), heap);
            byName.put(heap.path(), heap);
            partitions
                    .computeIfAbsent(heap.parent(), parent -> new ArrayList<>())
                    .add(heap);
        }
        types = TypeStamps.read(
                connection,
                byId.values().stream().flatMap(heap -> heap.types().stream()).collect(Collectors.toSet()));
    }

    public TypeStamps types() {
        return types;
    }

    int version() {
        return version;
    }

    public Publication publication() {
        return publication;
    }

    public Optional<Candidate> table(Selection selection) {
        return Optional.ofNullable(byName.get(selection.path()))
                .map(root -> new Candidate(selection, root, leaves(root).toList(), this));
    }

    /** Those that exist. */
    public Stream<Candidate> tables(List<Selection> selections) {
        return selections.stream().flatMap(selection -> table(selection).stream());
    }

    /** The relation, and then whatever it is a partition of. */
    Stream<Heap> lineage(Heap heap) {
        return Stream.iterate(heap, Objects::nonNull, child -> byId.get(child.parent()));
    }

    /** As which relation the log gives a leaf's changes; empty if it does not have them. */
    Optional<Heap> publishedAs(Heap leaf) {
        return lineage(leaf)
                .filter(heap -> publication.entry(heap).isPresent())
                .reduce((lower, upper) -> upper)
                .map(top -> publication.viaRoot() ? top : leaf);
    }

    private Stream<Heap> leaves(Heap heap) {
        return heap.isPartitioned()
                ? partitions.getOrDefault(heap.oid(), List.of()).stream().flatMap(this::leaves)
                : Stream.of(heap);
    }

    public static Refusal missing() {
        return Refusal.ofTable("the table does not exist", "Create it, or take it out of the job file")
                .showing(Evidence.of(Cause.MISSING_TABLE));
    }
}
