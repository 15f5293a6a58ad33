package dev.bulkhead.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Kind;
import dev.bulkhead.plugin.Chunk;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Cuts a table into ranges of its primary key. The bounds come from the rows, and only the server compares them. */
final class KeyRanges {
    private static final String VIEW = "snapshot";
    private static final int MAX_CHUNKS = 10_000;

    /** Integer keys that span no more than so many values for each row are cut without walking them. */
    private static final int DENSE = 4;

    /** A key column: how to fetch a bound, and what stands around that text to make it a literal. */
    private record Part(String name, NativeType type, String fetch, String before, String after) {
        /** The server uses an index for a list of an enum's values, but not for a range of them. */
        String compare(String operator, String bound) {
            if (!type.is("enum") || operator.equals("=")) {
                return name + " " + operator + " " + before + bound + after;
            }
            int place = Integer.parseInt(bound);
            IntStream places = operator.equals(">")
                    ? IntStream.rangeClosed(place + 1, type.labels().size())
                    : IntStream.range(0, operator.equals("<") ? place : place + 1);
            String list = places.mapToObj(Integer::toString).collect(joining(", "));
            return list.isEmpty() ? "FALSE" : name + " IN (" + list + ")";
        }
    }

    private final Connection connection;
    private final CatalogTable table;
    private final Runnable betweenQueries;
    private final List<Part> parts = new ArrayList<>();

    KeyRanges(Connection connection, CatalogTable table, Runnable betweenQueries) {
        this.connection = connection;
        this.table = table;
        this.betweenQueries = betweenQueries;
        Optional<Index> key = table.primaryKey();
        for (String name : key.map(Index::columns).orElse(List.of())) {
            // An index on a prefix cannot deliver its rows in order.
            boolean prefixed = key.orElseThrow().sql().contains(Syntax.NAMES.quote(name) + "(");
            Optional<Part> part = table.column(name).flatMap(KeyRanges::part);
            if (prefixed || part.isEmpty()) {
                break;
            }
            parts.add(part.get());
        }
    }

    private static Optional<Part> part(CatalogColumn column) {
        String name = Syntax.NAMES.quote(column.name());
        NativeType type = NativeType.parse(column.type());
        Kind kind = type.dataType().kind();
        String collation = column.collation();
        if (type.is("set") || type.is("year") || kind == Kind.REAL || kind == Kind.DOUBLE) {
            return Optional.empty();
        }
        if (type.is("enum") || kind.isBits() || kind.isNumber()) {
            return Optional.of(new Part(name, type, name + " + 0", "", ""));
        }
        if (kind.isText() && collation != null) {
            String charset = collation.replaceFirst("_.*", "");
            return Optional.of(
                    new Part(name, type, "HEX(" + name + ")", "_" + charset + " x'", "' COLLATE " + collation));
        }
        return Optional.of(
                kind.isBytes()
                        ? new Part(name, type, "HEX(" + name + ")", "x'", "'")
                        : new Part(name, type, "CAST(" + name + " AS CHAR)", "'", "'"));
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
            chunks.add(new Chunk((lower.isEmpty() ? "" : lower + " AND ") + compare(bound, "<", "<="), VIEW));
            lower = compare(bound, ">", ">");
        }
        chunks.add(new Chunk(lower, VIEW));
        return chunks;
    }

    private List<List<String>> evenBounds(long count) throws SQLException {
        Part only = parts.get(0);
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
        String select = parts.stream().map(Part::fetch).collect(joining(", ", "SELECT ", " FROM "))
                + Syntax.NAMES.quote(table.path()) + " FORCE INDEX (PRIMARY)";
        String order = parts.stream().map(Part::name).collect(joining(", ", " ORDER BY ", " LIMIT 1 OFFSET "));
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
            Part part = parts.get(at);
            condition = part.compare(operator, bound.get(at)) + " OR (" + part.compare("=", bound.get(at)) + " AND ("
                    + condition + "))";
        }
        return "(" + condition + ")";
    }
}
