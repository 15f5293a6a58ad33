package dev.bulkhead.connector.postgres.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What some of a table's pages say of its key. The server sorts the sample and later compares with the bounds, so skew and
 * collation are its concern.
 *
 * @param bounds the keys that part the table evenly, as SQL
 * @param visitsPerPage how many of those parts have rows in a page, on average
 * @param exceedsBuffers whether the table is too large for the server to keep at hand
 */
record KeySample(List<String> bounds, double visitsPerPage, boolean exceedsBuffers) {
    private static final int PAGES_PER_PART = 20;
    private static final int FEWEST_PAGES = 300;

    private static final String QUERY = """
            WITH parts AS (SELECT *, ntile(%1$s) OVER (ORDER BY %2$s) AS part
                           FROM (SELECT %3$s FROM %4$s TABLESAMPLE SYSTEM (%5$s)) sample (heap, page, %2$s))
            SELECT ARRAY(SELECT DISTINCT ON (part) '(' || %6$s || ')' FROM parts WHERE part > 1 ORDER BY part, %2$s) AS bounds,
                   (SELECT avg(n) FROM (SELECT count(DISTINCT part) AS n FROM parts GROUP BY heap, page) pages) AS visits,
                   pg_size_bytes(current_setting('shared_buffers')) / current_setting('block_size')::int AS buffers""";

    static KeySample take(Connection connection, Relation table, TableSchema schema, TableProbe probe, int parts)
            throws SQLException {
        List<String> key = schema.key();
        String aliases = IntStream.range(0, key.size()).mapToObj(at -> "k" + at).collect(joining(", "));
        String literals = IntStream.range(0, key.size())
                .mapToObj(at -> "quote_literal(k" + at + ") || "
                        + Pg.literal("::" + schema.require(key.get(at)).nativeType()))
                .collect(joining(" || ', ' || "));
        double percent =
                Math.min(100, 100.0 * Math.max(FEWEST_PAGES, PAGES_PER_PART * parts) / Math.max(1, probe.pages()));
        // Where a row lies is told only to those who may read all columns.
        String place = probe.fullyReadable() ? "tableoid, (ctid::text::point)[0]" : "0, row_number() OVER ()";
        try (Statement statement = Sql.plain(connection);
                ResultSet row = statement.executeQuery(QUERY.formatted(
                        parts, aliases, place + ", " + Pg.NAMES.list(key), table.from(), percent, literals))) {
            row.next();
            return new KeySample(
                    Pg.strings(row, "bounds"), row.getDouble("visits"), probe.pages() > row.getLong("buffers"));
        }
    }
}
