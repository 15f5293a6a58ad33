package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.log.publication.Candidate;
import dev.bulkhead.plugin.LoggedTable;
import java.util.List;
import java.util.Set;

/**
 * How a table's changes find their rows.
 *
 * @param columns see {@link LoggedTable#identity}
 * @param announced whether the log names just these as the replica identity, and so shows if they cease to be unique
 * @param guard differs once the primary key or the identity's index has been replaced
 */
public record Keying(List<String> columns, boolean announced, String guard) {
    static Keying of(Candidate table) {
        List<String> columns = table.identity();
        return new Keying(
                columns,
                !columns.isEmpty()
                        && table.leaves().stream()
                                .allMatch(
                                        leaf -> !leaf.full() && leaf.identity().size() == columns.size()),
                table.root().guard());
    }

    boolean admits(Announcement logged) {
        if (announced) {
            return !logged.full() && logged.identity().equals(Set.copyOf(columns));
        }
        return logged.full() || (!columns.isEmpty() && logged.identity().containsAll(columns));
    }

    /** Whether rows may have come to share an identity, and so have become one at the target, without the log showing it. */
    boolean mayHaveLapsed(Keying later) {
        return !announced && !columns.isEmpty() && !guard.equals(later.guard);
    }
}
