package dev.bulkhead.connector.postgres.server;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** Spells names and values in PostgreSQL's SQL. */
public final class Pg {

    public static final Identifiers NAMES = new Identifiers("\"", 63);

    /** Makes the catalog's functions qualify every name that is not built in, until the transaction ends. */
    public static final String QUALIFY_NAMES = "SET LOCAL search_path = pg_catalog";

    public static final String USUAL_NAMES = "SET LOCAL search_path TO DEFAULT";

    /** The dialect of the tables that a PostgreSQL source describes. */
    public static final String DIALECT = "postgres";

    /** The rows of a binary {@code COPY}, without its header and trailer. */
    public static final RowFormat BINARY = new RowFormat("postgres-binary", true);

    private Pg() {}

    public static String quote(String name) {
        return NAMES.quote(name);
    }

    public static String quote(TablePath path) {
        return NAMES.quote(path);
    }

    /** Relies on {@code standard_conforming_strings}, which every session sets. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String regclass(TablePath path) {
        return literal(quote(path)) + "::regclass";
    }

    public static String texts(Collection<String> texts) {
        return texts.stream().map(Pg::literal).collect(joining(", ", "ARRAY[", "]::text[]"));
    }

    public static String oids(Collection<Long> oids) {
        return oids.stream().map(String::valueOf).collect(joining(",", "'{", "}'::oid[]"));
    }

    /** A list of columns in parentheses; nothing for a table without columns. */
    public static String columnList(List<String> names) {
        return names.isEmpty() ? "" : " (" + NAMES.list(names) + ")";
    }

    public static List<String> strings(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        return array == null
                ? List.of()
                : Arrays.stream((Object[]) array.getArray())
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .toList();
    }

    /** SQL for the names of a table's columns with the given numbers, in their order. */
    public static String namesOf(String table, String numbers) {
        return "ARRAY(SELECT x.attname::text FROM unnest(" + numbers
                + ") WITH ORDINALITY listed (num, place) JOIN pg_attribute x ON x.attrelid = " + table
                + " AND x.attnum = listed.num ORDER BY listed.place)";
    }

    public static int version(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }
}
