package dev.bulkhead.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts a large table into conditions that together match each row once: by its key, or else by its blocks. */
final class Ranges {

    private static final int MOST = 10_000;
    private static final int SAMPLED_PAGES_PER_RANGE = 20;
    private static final int FEWEST_SAMPLED_PAGES = 300;

    /** From here on, the server reads a range of blocks without scanning the others. */
    private static final int BLOCK_RANGE_VERSION = 14;

    private Ranges() {}

    /** The conditions; none if the table is to be read whole. */
    static List<String> cut(Connection connection, Scan scan, TableProbe probe, long chunkBytes) throws SQLException {
        int count = (int) Math.min(MOST, (probe.bytes() + chunkBytes - 1) / chunkBytes);
        if (count < 2 || scan.relation().filter(Relation::isTable).isEmpty()) {
            return List.of();
        }
        TableSchema whole = scan.description().schema();
        List<String> key = whole.key();
        // Another type's operators may be off the search path, and would then not compare as its index sorts.
        boolean comparable = !key.isEmpty() && scan.description().ordinary().containsAll(key);
        if (comparable && (probe.fullyReadable() || scan.schema().columnNames().containsAll(key))) {
            return between(
                    "(" + Pg.NAMES.list(key) + ")",
                    sampledBounds(connection, scan.relation().orElseThrow(), whole, probe, count));
        }
        if (!probe.fullyReadable() || connection.getMetaData().getDatabaseMajorVersion() < BLOCK_RANGE_VERSION) {
            return List.of();
        }
        return between(
                "ctid",
                IntStream.range(1, count)
                        .mapToLong(part -> probe.pages() * part / count)
                        .distinct()
                        .mapToObj(page -> "'(" + page + ",0)'::tid")
                        .toList());
    }

    /** The server sorts the sample and later compares with the bounds, so skew and collation are its concern. */
    private static List<String> sampledBounds(
            Connection connection, Relation table, TableSchema schema, TableProbe probe, int count)
            throws SQLException {
        List<String> key = schema.key();
        List<String> aliases =
                IntStream.range(0, key.size()).mapToObj(at -> "k" + at).toList();
        String literals = IntStream.range(0, key.size())
                .mapToObj(at -> "quote_literal(k" + at + ") || "
                        + Pg.literal(
                                "::" + schema.column(key.get(at)).orElseThrow().nativeType()))
                .collect(joining(" || ', ' || "));
        double percent = Math.min(
                100,
                100.0 * Math.max(FEWEST_SAMPLED_PAGES, SAMPLED_PAGES_PER_RANGE * count) / Math.max(1, probe.pages()));
        String order = String.join(", ", aliases);
        return Sql.strings(
                connection,
                "SELECT DISTINCT ON (part) '(' || " + literals + " || ')' FROM (SELECT *, ntile(" + count
                        + ") OVER (ORDER BY " + order
                        + ") AS part FROM (SELECT " + Pg.NAMES.list(key) + " FROM " + table.from()
                        + " TABLESAMPLE SYSTEM (" + percent + ")) sample (" + order
                        + ")) parts WHERE part > 1 ORDER BY part, " + order);
    }

    private static List<String> between(String subject, List<String> bounds) {
        if (bounds.isEmpty()) {
            return List.of();
        }
        List<String> ranges = new ArrayList<>();
        String lower = "";
        for (String bound : bounds) {
            ranges.add((lower.isEmpty() ? "" : lower + " AND ") + subject + " < " + bound);
            lower = subject + " >= " + bound;
        }
        ranges.add(lower);
        return ranges;
    }
}
