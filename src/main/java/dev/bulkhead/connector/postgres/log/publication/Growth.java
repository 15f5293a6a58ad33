package dev.bulkhead.connector.postgres.log.publication;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Publishes a table's new partitions before they have had a row. The log then misses nothing, so the table keeps its mark, and
 * is not copied afresh each time that next month's partition is made.
 */
record Growth(Candidate table, List<Heap> partitions) {
    /** An empty partition may have been truncated or vacuumed since a copy read it. */
    private static final String USED = """
            SELECT FROM pg_class WHERE oid = ANY (%s)
            AND (pg_relation_size(oid) > 0 OR relfilenode <> oid OR pg_stat_get_tuples_inserted(oid) > 0)""";

    static Optional<Growth> of(Candidate table) {
        List<Heap> added = table.unpublished();
        return !added.isEmpty() && added.size() < table.leaves().size() && added.size() <= Amendment.AT_ONCE
                ? Optional.of(new Growth(table, added))
                : Optional.empty();
    }

    /** Whether it has published them. If not, they are left to an {@link Amendment}. */
    boolean publish(Errands errands) throws SQLException {
        try {
            return errands.ask(this::publish);
        } catch (SQLException failure) {
            Amendment.requireOwnToTable(failure);
            return false;
        }
    }

    private boolean publish(Connection connection) throws SQLException {
        List<Long> oids = partitions.stream().map(Heap::oid).toList();
        String used = USED.formatted(Pg.oids(oids));
        String names =
                partitions.stream().map(leaf -> "ONLY " + Pg.quote(leaf.path())).collect(joining(", "));
        String publication = table.survey().publication().name();
        Sql.execute(connection, Errands.WRITE);
        // Asked before the lock as well, so that a partition that is in use is never locked.
        if (Errands.finds(connection, used)) {
            return false;
        }
        Sql.execute(connection, "LOCK " + names + " IN SHARE MODE NOWAIT");
        if (Errands.finds(connection, used)) {
            return false;
        }
        Sql.execute(connection, "ALTER PUBLICATION " + publication + " ADD TABLE " + names);
        Optional<Candidate> grown =
                Survey.of(connection, publication, List.of(table.selection())).table(table.selection());
        if (grown.isPresent()) {
            Sql.execute(
                    connection,
                    "COMMENT ON PUBLICATION " + publication + " IS "
                            + Pg.literal(new Mark(grown.get()).keptDespite(oids).comment()));
        }
        return true;
    }
}
