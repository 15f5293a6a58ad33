package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A foreign key at the sink.
 *
 * @param table the table that has it, which may be a partition of {@code child}
 * @param owned whether this user may drop it and add it again
 * @param cascades whether deleting a parent row deletes or changes the rows that refer to it
 * @param follows whether changing a parent row's key changes those rows
 * @param orphans a query that finds a row which violates it
 */
record Link(
        long oid,
        TablePath table,
        String name,
        TablePath child,
        TablePath parent,
        boolean owned,
        boolean cascades,
        boolean follows,
        String orphans) {

    private static final String ALL = """
            SELECT k.oid, n.nspname, c.relname, k.conname, cn.nspname AS child_schema, cr.relname AS child, pn.nspname AS parent_schema, pr.relname AS parent,
                   pg_has_role(c.relowner, 'USAGE') AND has_table_privilege(k.confrelid, 'REFERENCES') AS owned, k.confdeltype NOT IN ('a', 'r') AS cascades,
                   k.confupdtype NOT IN ('a', 'r') AS follows,
                   (SELECT format('SELECT 1 FROM %s%I.%I c WHERE %s AND NOT EXISTS (SELECT FROM %s p WHERE %s) LIMIT 1',
                                  CASE c.relkind WHEN 'r' THEN 'ONLY ' END, n.nspname, c.relname,
                                  string_agg(format('c.%I IS NOT NULL', ca.attname), ' AND '), k.confrelid::regclass,
                                  string_agg(format('p.%I = c.%I', pa.attname, ca.attname), ' AND '))
                    FROM unnest(k.conkey, k.confkey) pair (own, other)
                    JOIN pg_attribute ca ON ca.attrelid = k.conrelid AND ca.attnum = pair.own
                    JOIN pg_attribute pa ON pa.attrelid = k.confrelid AND pa.attnum = pair.other) AS orphans
            FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_class cr ON cr.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid) JOIN pg_namespace cn ON cn.oid = cr.relnamespace
            JOIN pg_class pr ON pr.oid = coalesce(pg_partition_root(k.confrelid), k.confrelid) JOIN pg_namespace pn ON pn.oid = pr.relnamespace
            WHERE k.contype = 'f' AND k.conparentid = 0""";

    static List<Link> all(Connection connection) throws SQLException {
        return where(connection, "true");
    }

    /** The key as it is now, if it is still there. Its tables may have other names, or it may have been added anew. */
    List<Link> current(Connection connection) throws SQLException {
        return where(
                connection,
                "(k.oid = " + oid + " OR (k.conrelid = to_regclass(" + Pg.literal(Pg.quote(table))
                        + ") AND k.conname = " + Pg.literal(name) + "))");
    }

    private static List<Link> where(Connection connection, String condition) throws SQLException {
        List<Link> links = new ArrayList<>();
        Sql.query(
                connection,
                ALL + " AND " + condition + " ORDER BY 1, 2, 3",
                row -> links.add(new Link(
                        row.getLong("oid"),
                        new TablePath(row.getString("nspname"), row.getString("relname")),
                        row.getString("conname"),
                        new TablePath(row.getString("child_schema"), row.getString("child")),
                        new TablePath(row.getString("parent_schema"), row.getString("parent")),
                        row.getBoolean("owned"),
                        row.getBoolean("cascades"),
                        row.getBoolean("follows"),
                        row.getString("orphans"))));
        return links;
    }

    String label() {
        return name + " on " + table;
    }
}
