package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A table, view or the like at the source, as the listing found it. {@code kind} is its {@code relkind}. */
public record Relation(long oid, TablePath path, char kind, long estimatedRows, boolean byNameOnly) {

    private static final String QUERY = """
            SELECT c.oid, n.nspname, c.relname,
                   CASE WHEN %s AND c.relkind = 'r' AND c.oid IN (SELECT inhparent FROM pg_inherits) THEN 'v' ELSE c.relkind END AS relkind,
                   greatest(c.reltuples, CASE c.relkind WHEN 'p' THEN
                     (SELECT sum(p.reltuples) FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid WHERE inhparent = c.oid) END, 0)::int8 AS rows,
                   c.relispartition OR c.relkind NOT IN ('r', 'p')
                     OR c.oid IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e') AS by_name
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relname !~ '^_bulkhead'
              AND n.nspname !~ '^(pg_|_bulkhead|information_schema$)'
            """;

    public static List<Relation> all(Connection connection) throws SQLException {
        return all(connection, false);
    }

    /** With {@code heirs}, a table that others inherit from counts as a view of its rows and theirs. */
    public static List<Relation> all(Connection connection, boolean heirs) throws SQLException {
        return read(connection, QUERY.formatted(heirs));
    }

    public static Relation named(Connection connection, TablePath path, boolean heirs) throws SQLException {
        return read(connection, QUERY.formatted(heirs) + " AND c.oid = " + Pg.regclass(path)).stream()
                .findFirst()
                .orElseThrow(
                        () -> Refusal.ofTable("the table was replaced while it was being opened", "Run the job again"));
    }

    private static List<Relation> read(Connection connection, String query) throws SQLException {
        List<Relation> found = new ArrayList<>();
        Sql.query(
                connection,
                query,
                row -> found.add(new Relation(
                        row.getLong("oid"),
                        new TablePath(row.getString("nspname"), row.getString("relname")),
                        row.getString("relkind").charAt(0),
                        row.getLong("rows"),
                        row.getBoolean("by_name"))));
        return found;
    }

    /** How a query names it. Tables that inherit from it are tables of their own. */
    public String from() {
        return (kind == 'r' ? "ONLY " : "") + Pg.quote(path);
    }

    public Source.Listed listed() {
        return new Source.Listed(path, byNameOnly);
    }

    public boolean isTable() {
        return kind == 'r' || kind == 'p';
    }
}
