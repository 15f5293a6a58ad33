package dev.bulkhead.connector.postgres.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.KeyStamp;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts a large table into conditions that together match each row once: by its key, or else by its blocks. */
final class Ranges {

    private static final int MOST = 10_000;

    /** Where keys are scattered over the pages, as random ones are, each range reads most of the table. */
    private static final int MOST_SCANS = 4;

    /** From here on, the server reads a range of blocks without scanning the others. */
    private static final int BLOCK_RANGE_VERSION = 14;

    /** What {@code quote_literal} writes. */
    private static final String LITERAL = "(?:'(?:[^'\\\\\\x00]|'')*+'|E'(?:[^'\\\\\\x00]|''|\\\\\\\\)*+')";

    private static final String DATA_EXCEPTION = "22";

    private static final String BLOCK = "'\\([0-9]{1,10},0\\)'::tid";
    private static final Pattern BLOCK_RANGE =
            Pattern.compile("ctid < " + BLOCK + "|ctid >= " + BLOCK + "(?: AND ctid < " + BLOCK + ")?");

    private Ranges() {}

    /** The conditions; none if the table is to be read whole. */
    static List<String> cut(Connection connection, Scan scan, TableProbe probe, long chunkBytes) throws SQLException {
        int count = (int) Math.min(MOST, (probe.bytes() + chunkBytes - 1) / chunkBytes);
        if (count < 2 || scan.relation().filter(Relation::isTable).isEmpty()) {
            return List.of();
        }
        TableSchema whole = scan.description().schema();
        if (hasUsableKey(scan, probe)) {
            return between(subject(whole), keyBounds(connection, scan.relation().orElseThrow(), whole, probe, count))
                    .stream()
                    .map(range -> stamp(whole) + range)
                    .toList();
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

    /** Whether {@link #cut} could have written the text for the table's present key. */
    static boolean isKeyRange(Connection connection, Scan scan, TableProbe probe, String text) throws SQLException {
        if (!hasUsableKey(scan, probe)) {
            return false;
        }
        TableSchema whole = scan.description().schema();
        String bound = whole.key().stream()
                .map(name -> LITERAL + Pattern.quote("::" + whole.require(name).nativeType()))
                .collect(joining(", ", "\\(", "\\)"));
        String lower = Pattern.quote(subject(whole) + " >= ") + bound;
        String upper = Pattern.quote(subject(whole) + " < ") + bound;
        return text.matches(Pattern.quote(stamp(whole)) + "(?:" + upper + "|" + lower + "(?: AND " + upper + ")?)")
                && hasReadableBounds(connection, scan, text);
    }

    /** Whether {@link #cut} could have written the text for a table without a usable key. It holds only within one snapshot. */
    static boolean isBlockRange(String text) {
        return BLOCK_RANGE.matcher(text).matches();
    }

    /** A bound may have ceased to be a value of its type, as when an enum's label was renamed. */
    private static boolean hasReadableBounds(Connection connection, Scan scan, String range) throws SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            Sql.execute(connection, scan.select(List.of(), RowFormat.TEXT, range) + " LIMIT 0");
            connection.releaseSavepoint(before);
            return true;
        } catch (SQLException failure) {
            if (!PgErrors.state(failure).startsWith(DATA_EXCEPTION)) {
                throw failure;
            }
            connection.rollback(before);
            return false;
        }
    }

    private static boolean hasUsableKey(Scan scan, TableProbe probe) {
        List<String> key = scan.description().schema().key();
        // Another type's operators may be off the search path, and would then not compare as its index sorts.
        boolean comparable = !key.isEmpty() && scan.description().ordinary().containsAll(key);
        return comparable
                && (probe.fullyReadable() || scan.schema().columnNames().containsAll(key));
    }

    private static String subject(TableSchema table) {
        return "(" + Pg.NAMES.list(table.key()) + ")";
    }

    private static String stamp(TableSchema table) {
        return KeyStamp.of(
                table.key().stream().map(table::require).map(column -> column.nativeType() + " " + column.collation()));
    }

    private static List<String> keyBounds(
            Connection connection, Relation table, TableSchema schema, TableProbe probe, int count)
            throws SQLException {
        KeySample sample = KeySample.take(connection, table, schema, probe, count);
        return sample.visitsPerPage() > MOST_SCANS && sample.exceedsBuffers()
                ? KeySample.take(connection, table, schema, probe, MOST_SCANS).bounds()
                : sample.bounds();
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
