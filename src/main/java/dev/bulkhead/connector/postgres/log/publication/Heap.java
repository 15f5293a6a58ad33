package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the catalog says of a table or partition, as far as its changes are concerned.
 *
 * @param parent what it is a partition of, or 0
 * @param attachment differs each time that it is attached
 * @param columns differs once a column has been added, dropped or altered, even to the type that it had
 * @param highest the last number that was given to a column
 * @param order its columns' names, if it is partitioned or a partition
 * @param types those of its columns that are not built in
 * @param full whether the log has its old rows whole
 * @param identity otherwise, the columns of them that the log has
 * @param key its primary key, unless that is deferrable
 * @param guard see {@code Keying.guard}
 * @param hidden whether row security applies to the user
 */
public record Heap(
        long oid,
        TablePath path,
        long namespace,
        char kind,
        boolean logged,
        long parent,
        String attachment,
        String columns,
        int highest,
        String order,
        List<Long> types,
        Storage storage,
        boolean full,
        List<String> identity,
        List<String> key,
        String guard,
        List<String> stored,
        List<String> virtual,
        boolean owned,
        boolean hidden) {
    private static final String INDEXED = "(SELECT " + Pg.namesOf("c.oid", "x_.indkey[0:x_.indnkeyatts - 1]")
            + " FROM pg_index x_ WHERE x_.indrelid = c.oid AND x_.indimmediate AND (x_.indisvalid OR c.relkind = 'p') AND %s)";

    /** Only plain catalog columns: the server's functions for partitions would lock each table. */
    private static final String QUERY = """
            WITH RECURSIVE named AS (
                SELECT c.oid FROM unnest(%s, %s) w (s, t) JOIN pg_namespace n ON nspname = s::name
                JOIN pg_class c ON relnamespace = n.oid AND relname = t::name),
            partitions AS (
                SELECT inhrelid, inhparent, i.xmin FROM pg_inherits i JOIN pg_class p ON p.oid = inhparent WHERE p.relkind = 'p'),
            below AS (SELECT oid FROM named UNION SELECT inhrelid FROM partitions JOIN below ON inhparent = oid),
            above AS (SELECT oid FROM named UNION SELECT inhparent FROM partitions JOIN above ON inhrelid = oid)
            SELECT c.oid, nspname, relname, relnamespace, relkind, relpersistence = 'p' AS logged, inhparent,
                   coalesce(p.xmin::text, '') AS attachment, relfilenode, reltoastrelid, relnatts, relreplident, a.*,
                   concat((SELECT oid FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p'), '/', CASE relreplident WHEN 'i' THEN
                     (SELECT max(indexrelid::int8) FROM pg_index WHERE indrelid = c.oid AND indisreplident AND NOT indisprimary) END) AS guard,
                   CASE relreplident WHEN 'i' THEN %s END AS chosen, %s AS key,
                   pg_has_role(relowner, 'USAGE') AS owned, relrowsecurity AND row_security_active(c.oid) AS hidden
            FROM (SELECT oid FROM below UNION SELECT oid FROM above) w JOIN pg_class c ON c.oid = w.oid
            JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN partitions p ON inhrelid = c.oid,
            LATERAL (SELECT coalesce(string_agg(xmin::text, ',' ORDER BY attnum), '') AS columns,
                            coalesce(string_agg(quote_ident(attname), ',' ORDER BY attnum)
                              FILTER (WHERE NOT attisdropped AND (relispartition OR relkind = 'p')), '') AS names,
                            array_agg(atttypid) FILTER (WHERE atttypid >= 16384) AS types,
                            array_agg(attname::text) FILTER (WHERE attgenerated = 's' AND NOT attisdropped) AS stored,
                            array_agg(attname::text) FILTER (WHERE attgenerated = 'v' AND NOT attisdropped) AS virtual
                     FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0) a
            ORDER BY c.oid""";

    /** Those with these names, their partitions at any depth, and what they are partitions of. */
    static List<Heap> read(Connection connection, List<TablePath> names) throws SQLException {
        List<Heap> found = new ArrayList<>();
        Sql.query(
                connection,
                QUERY.formatted(
                        Pg.texts(names.stream().map(TablePath::schema).toList()),
                        Pg.texts(names.stream().map(TablePath::table).toList()),
                        INDEXED.formatted("x_.indisreplident"),
                        INDEXED.formatted("x_.indisprimary")),
                row -> found.add(of(row)));
        return found;
    }

    private static Heap of(ResultSet row) throws SQLException {
        String setting = row.getString("relreplident");
        List<String> key = Pg.strings(row, "key");
        return new Heap(
                row.getLong("oid"),
                new TablePath(row.getString("nspname"), row.getString("relname")),
                row.getLong("relnamespace"),
                row.getString("relkind").charAt(0),
                row.getBoolean("logged"),
                row.getLong("inhparent"),
                row.getString("attachment"),
                row.getString("columns"),
                row.getInt("relnatts"),
                row.getString("names"),
                Pg.strings(row, "types").stream().map(Long::valueOf).toList(),
                new Storage(row.getLong("relfilenode"), row.getLong("reltoastrelid")),
                setting.equals("f"),
                setting.equals("d") ? key : Pg.strings(row, "chosen"),
                key,
                row.getString("guard"),
                Pg.strings(row, "stored"),
                Pg.strings(row, "virtual"),
                row.getBoolean("owned"),
                row.getBoolean("hidden"));
    }

    boolean isPartitioned() {
        return kind == 'p';
    }

    /** Whether the source would refuse its updates, were it published. */
    boolean lacksIdentity() {
        return kind == 'r' && logged && !full && identity.isEmpty();
    }

    /** The columns whose values the log does not have. */
    public List<String> omitted(Publication publication) {
        return publication.generated()
                ? virtual
                : Stream.concat(stored.stream(), virtual.stream()).toList();
    }

    /** Whether the log tells what these columns held before a change. */
    boolean tellsOld(List<String> wanted) {
        return full || identity.containsAll(wanted);
    }
}
