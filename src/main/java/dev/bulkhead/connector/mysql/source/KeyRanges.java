package dev.bulkhead.connector.mysql.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.KeyPart;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.KeyStamp;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Index;
import dev.bulkhead.plugin.Chunk;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Cuts a table into ranges of its primary key. The bounds come from the rows, and only the server compares them. */
final class KeyRanges {
    private static final String VIEW = "snapshot";
    private static final int MAX_CHUNKS = 10_000;

    /** Integer keys that span no more than so many values for each row are cut without walking them. */
    private static final int DENSE = 4;

    private final Connection connection;
    private final CatalogTable table;
    private final Runnable betweenQueries;
    private final List<KeyPart> parts = new ArrayList<>();

    KeyRanges(Connection connection, CatalogTable table, Runnable betweenQueries) {
        this.connection = connection;
        this.table = table;
        this.betweenQueries = betweenQueries;
        Optional<Index> key = table.primaryKey();
        for (String name : key.map(Index::columns).orElse(List.of())) {
            // An index on a prefix cannot deliver its rows in order.
            boolean prefixed = key.orElseThrow().sql().contains(Syntax.NAMES.quote(name) + "(");
            Optional<KeyPart> part = table.column(name).flatMap(KeyPart::of);
            if (prefixed || part.isEmpty()) {
                break;
            }
            parts.add(part.get());
        }
    }

    /** The chunk, if {@link #cut} could have written the text for the table's present key. */
    Optional<Chunk> adopt(String text) {
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        String lower = grammar(">", ">");
        String upper = grammar("<", "<=");
        return text.matches(Pattern.quote(stamp()) + "(?:" + upper + "|" + lower + "(?: AND " + upper + ")?)")
                ? Optional.of(new Chunk(text, VIEW))
                : Optional.empty();
    }

    private String stamp() {
        return KeyStamp.of(parts.stream().map(part -> part.type().toString()));
    }

    List<Chunk> cut(long chunkBytes) throws SQLException {
        long count = Math.min(table.storage().bytes() / chunkBytes, MAX_CHUNKS);
        if (parts.isEmpty() || count < 2 || table.storage().rows() < count) {
            return List.of(Chunk.WHOLE);
        }
        List<List<String>> bounds = evenBounds(count);
        if (bounds.isEmpty()) {
            bounds = walkedBounds(table.storage().rows() / count);
        }
        if (bounds.isEmpty()) {
            return List.of(Chunk.WHOLE);
        }
        List<Chunk> chunks = new ArrayList<>();
        String lower = "";
        for (List<String> bound : bounds) {
            chunks.add(new Chunk(stamp() + (lower.isEmpty() ? "" : lower + " AND ") + compare(bound, "<", "<="), VIEW));
            lower = compare(bound, ">", ">");
        }
        chunks.add(new Chunk(stamp() + lower, VIEW));
        return chunks;
    }

    private List<List<String>> evenBounds(long count) throws SQLException {
        KeyPart only = parts.get(0);
        List<List<String>> bounds = new ArrayList<>();
        if (parts.size() > 1 || !only.type().name().endsWith("int")) {
            return bounds;
        }
        String query = "SELECT COALESCE(MIN(" + only.name() + "), 0), COALESCE(MAX(" + only.name() + "), 0) FROM "
                + Syntax.NAMES.quote(table.path());
        Sql.query(connection, query, row -> {
            BigInteger least = new BigInteger(row.getString(1));
            BigInteger span = new BigInteger(row.getString(2)).subtract(least);
            if (span.compareTo(BigInteger.valueOf(DENSE * table.storage().rows())) <= 0) {
                long step = span.longValue() / count + 1;
                for (long offset = step; offset < span.longValue(); offset += step) {
                    bounds.add(List.of(least.add(BigInteger.valueOf(offset)).toString()));
                }
            }
        });
        return bounds;
    }

    private List<List<String>> walkedBounds(long rowsPerChunk) throws SQLException {
        String select = parts.stream().map(KeyPart::fetch).collect(joining(", ", "SELECT ", " FROM "))
                + Syntax.NAMES.quote(table.path()) + " FORCE INDEX (PRIMARY)";
        String order = parts.stream().map(KeyPart::name).collect(joining(", ", " ORDER BY ", " LIMIT 1 OFFSET "));
        List<List<String>> bounds = new ArrayList<>();
        String after = "";
        while (bounds.size() < MAX_CHUNKS) {
            betweenQueries.run();
            List<String> bound = new ArrayList<>();
            Sql.query(connection, select + after + order + rowsPerChunk, row -> {
                for (int at = 1; at <= parts.size(); at++) {
                    bound.add(row.getString(at));
                }
            });
            if (bound.isEmpty()) {
                break;
            }
            bounds.add(bound);
            after = " WHERE " + compare(bound, ">", ">");
        }
        return bounds;
    }

    /** Spelled out column by column, because the server uses no index to compare whole rows. */
    private String compare(List<String> bound, String operator, String lastOperator) {
        int last = parts.size() - 1;
        String condition = parts.get(last).compare(lastOperator, bound.get(last));
        for (int at = last - 1; at >= 0; at--) {
            KeyPart part = parts.get(at);
            condition = part.compare(operator, bound.get(at)) + " OR (" + part.compare("=", bound.get(at)) + " AND ("
                    + condition + "))";
        }
        return "(" + condition + ")";
    }

    /** A pattern for all that {@link #compare} writes with these operators. */
    private String grammar(String operator, String lastOperator) {
        int last = parts.size() - 1;
        String pattern = parts.get(last).grammar(lastOperator);
        for (int at = last - 1; at >= 0; at--) {
            KeyPart part = parts.get(at);
            pattern = part.grammar(operator) + " OR \\(" + part.grammar("=") + " AND \\(" + pattern + "\\)\\)";
        }
        return "\\(" + pattern + "\\)";
    }
}
