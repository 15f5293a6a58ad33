package dev.bulkhead.connector.postgres.source;

import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/**
 * What locking a table has shown. A snapshot sees a table that was rewritten or truncated after it was taken as empty,
 * and reads columns under their latest names, so both are compared with the server's current catalog.
 *
 * @param changed whether the snapshot can no longer be trusted for it
 * @param bytes its size, with its out-of-line values
 * @param pages the blocks in its heap, or in its largest partition's
 * @param fullyReadable whether the user may read all its columns, hidden ones too
 */
record TableProbe(boolean changed, long bytes, long pages, boolean fullyReadable) {

    private static final String RENAMED = """
            EXISTS (SELECT FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0 AND NOT attisdropped AND attname::text
                    IS DISTINCT FROM (pg_identify_object_as_address('pg_class'::regclass, attrelid, attnum)).object_names[3])""";

    /** For an ordinary table, prepared once in each session: planning it would cost more than running it. */
    static final String PREPARE = """
            SET plan_cache_mode = force_generic_plan;
            PREPARE bulkhead_probe (oid, text) AS
            SELECT $2::regclass::oid <> oid OR relfilenode IS DISTINCT FROM pg_relation_filenode(oid) OR %s,
                   pg_relation_size(oid) + coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0),
                   pg_relation_size(oid) / current_setting('block_size')::int, has_table_privilege(oid, 'SELECT')
            FROM pg_class WHERE oid = $1""".formatted(RENAMED.formatted("$1"));

    /** For anything that reads other tables: planning its query has locked them all. */
    private static final String ANY_LOCKED_REWRITTEN = """
            EXISTS (SELECT FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
                    WHERE l.pid = pg_backend_pid() AND l.relation >= 16384
                      AND (c.oid IS NULL OR c.relkind IN ('r', 'm') AND c.relfilenode <> pg_relation_filenode(c.oid)))""";

    private static final String COMPOUND = """
            WITH RECURSIVE tree (oid) AS (SELECT %1$s UNION ALL
                                          SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid WHERE %2$s)
            SELECT %3$s::oid <> %1$s OR %4$s OR %5$s
                     OR %2$s AND EXISTS (SELECT oid FROM tree EXCEPT SELECT relid FROM pg_partition_tree(%1$s)),
                   coalesce(sum(pg_table_size(oid)), 0), coalesce(max(pg_relation_size(oid)), 0) / current_setting('block_size')::int,
                   has_table_privilege(%1$s, 'SELECT')
            FROM tree""";

    /** Locks whatever {@code from} reads, for the rest of the transaction. An {@code opening} statement goes along first. */
    static TableProbe lock(
            Connection connection, Optional<String> opening, Optional<Relation> relation, String from, boolean filtered)
            throws SQLException {
        try (Statement statement = Sql.plain(connection)) {
            statement.execute(opening.map(first -> first + "; ").orElse("") + "SELECT FROM " + from + " LIMIT 0; "
                    + question(relation, filtered));
            for (int skipped = opening.isPresent() ? 2 : 1; skipped > 0; skipped--) {
                statement.getMoreResults();
            }
            try (ResultSet row = statement.getResultSet()) {
                return row.next()
                        ? new TableProbe(row.getBoolean(1), row.getLong(2), row.getLong(3), row.getBoolean(4))
                        : new TableProbe(true, 0, 0, false);
            }
        }
    }

    private static String question(Optional<Relation> found, boolean filtered) {
        if (found.isEmpty()) {
            return "SELECT " + ANY_LOCKED_REWRITTEN + ", 0, 0, true";
        }
        Relation relation = found.get();
        if (relation.kind() == 'r' && !filtered) {
            return "EXECUTE bulkhead_probe (" + relation.oid() + ", " + Pg.literal(Pg.quote(relation.path())) + ")";
        }
        String oid = relation.oid() + "::oid";
        return COMPOUND.formatted(
                oid,
                relation.kind() == 'p',
                Pg.regclass(relation.path()),
                ANY_LOCKED_REWRITTEN,
                RENAMED.formatted(oid));
    }
}
