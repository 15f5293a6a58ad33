package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.model.Digest;
import dev.bulkhead.plugin.ChangeLog;
import java.util.List;

/** Sums up what the catalog says of a table and the log does not. See {@link ChangeLog.Coverage.Logged}. */
public record Mark(Candidate table) {
    String text() {
        return aliases().mark(table.root().oid(), digest(List.of()));
    }

    public String shape() {
        Heap root = table.root();
        StringBuilder facts =
                new StringBuilder(root.oid() + " " + root.columns() + " " + root.guard() + table.identity());
        root.types().forEach(type -> facts.append(table.survey().types().summary(type)));
        table.leaves()
                .forEach(leaf -> facts.append('\n')
                        .append(leaf.oid())
                        .append(leaf.full())
                        .append(leaf.identity())
                        .append(leaf.storage().file()));
        return Digest.of(facts.toString());
    }

    /** The aliases under which it is what it would be without these partitions. */
    Aliases keptDespite(List<Long> partitions) {
        long root = table.root().oid();
        return aliases().with(root, digest(List.of()), aliases().mark(root, digest(partitions)));
    }

    private Aliases aliases() {
        return table.survey().publication().aliases();
    }

    private String digest(List<Long> without) {
        StringBuilder facts = new StringBuilder(
                table.survey().publication().stamp() + " " + table.root().oid());
        table.leaves().stream().filter(leaf -> !without.contains(leaf.oid())).forEach(leaf -> describe(leaf, facts));
        return Digest.of(facts.toString());
    }

    private void describe(Heap leaf, StringBuilder facts) {
        Survey survey = table.survey();
        Publication publication = survey.publication();
        facts.append('\n').append(leaf.oid());
        survey.lineage(leaf)
                .forEach(heap -> facts.append(' ')
                        .append(heap.attachment())
                        .append(publication
                                .entry(heap)
                                .map(entry -> "+" + entry)
                                .orElse("")));
        // The log does not tell that a partition was truncated if it is published as its ancestor.
        if (!survey.publishedAs(leaf).orElse(leaf).equals(leaf)) {
            facts.append(' ').append(leaf.storage().file());
        }
        // Only a table that is listed by name cannot be unlogged for a while.
        if (!publication.members().containsKey(leaf.oid())) {
            facts.append(' ').append(leaf.storage().stamp());
        }
    }
}
