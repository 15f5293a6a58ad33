package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Describes any number of tables in four queries. They wait for the tables' locks, so the caller leaves locked ones out. */
public final class SourceCatalog {

    /** Describing a table locks its sequences, and a transaction can hold only so many locks. */
    public static final int AT_ONCE = 2000;

    private static final String LOCKED = """
            SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    private static final String COLUMNS = """
            SELECT a.attrelid, a.attnum, a.xmin, a.attname, a.atttypid, a.atttypmod, format_type(a.atttypid, a.atttypmod) AS type,
                   a.attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'n'
                                                  AND NOT convalidated AND conkey[1] = a.attnum) AS attnotnull,
                   a.attidentity, a.attgenerated, a.attcollation, pg_get_expr(d.adbin, d.adrelid) AS expression,
                   CASE WHEN a.attcollation <> t.typcollation THEN
                     (SELECT format('%%s.%%I', collnamespace::regnamespace, collname) FROM pg_collation WHERE oid = a.attcollation) END AS collation,
                   CASE WHEN a.attidentity <> '' THEN
                          (SELECT max(objid::int8) FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = a.attrelid
                             AND refobjsubid = a.attnum AND classid = 'pg_class'::regclass AND deptype = 'i')
                        WHEN d.oid IS NOT NULL THEN
                          (SELECT max(refobjid::int8) FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid
                             AND refclassid = 'pg_class'::regclass AND refobjid <> a.attrelid)
                   END AS sequence
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = ANY (%s) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum""";

    private static final String INDEXES = """
            SELECT i.indrelid, c.relname, i.indisprimary, i.indisunique, k.oid IS NOT NULL AS is_constraint,
                   i.indrelid::regclass::text AS owner, %2$s AS key,
                   CASE WHEN NOT plain THEN ARRAY(
                     SELECT attname::text FROM pg_attribute WHERE attrelid = i.indrelid AND (attnum = ANY (i.indkey) OR attnum IN
                       (SELECT refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = i.indexrelid AND refobjid = i.indrelid))) END AS involved,
                   plain AND m.amname = 'btree' AND NOT i.indisexclusion AS portable,
                   CASE WHEN k.oid IS NULL THEN pg_get_indexdef(i.indexrelid)
                        WHEN NOT (i.indisprimary AND plain AND i.indimmediate) THEN pg_get_constraintdef(k.oid) ELSE '' END AS definition
            FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
            LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = i.indexrelid AND k.contype IN ('p', 'u', 'x'),
            LATERAL (SELECT i.indexprs IS NULL AND i.indpred IS NULL AND i.indnatts = i.indnkeyatts AS plain) p
            WHERE i.indrelid = ANY (%1$s) AND (i.indisvalid OR c.relkind = 'I') ORDER BY c.relname""";

    private static final String CONSTRAINTS = """
            SELECT k.conrelid, k.conname, k.contype, %2$s AS columns, n.nspname, p.relname, %3$s AS parent_columns,
                   k.confmatchtype, k.confupdtype, k.confdeltype, k.condeferrable, k.condeferred, %4$s AS cleared,
                   CASE k.contype WHEN 'c' THEN pg_get_constraintdef(k.oid) END AS definition
            FROM pg_constraint k LEFT JOIN pg_class p ON p.oid = k.confrelid LEFT JOIN pg_namespace n ON n.oid = p.relnamespace
            WHERE k.conrelid = ANY (%1$s) AND k.contype IN ('c', 'f')
              AND (k.conparentid = 0 OR (SELECT conrelid FROM pg_constraint WHERE oid = k.conparentid) <> k.conrelid)
            ORDER BY k.conname""";

    /** Read through JSON, because servers before version 15 do not have the column. */
    private static final String CLEARED_ON_DELETE =
            "CASE WHEN k.confdeltype IN ('n', 'd') THEN translate(to_jsonb(k) ->> 'confdelsetcols', '[]', '{}')::int2[] END";

    private static final String TRAITS = """
            SELECT oid, relkind = 'p' AS partitioned, relrowsecurity, relpersistence = 'u' AS unlogged,
                   NOT relispartition AND oid IN (SELECT inhrelid FROM pg_inherits) AS inherits
            FROM pg_class WHERE oid = ANY (%s)""";

    private static final class Parts {
        final List<Description.Attribute> attributes = new ArrayList<>();
        final List<Index> indexes = new ArrayList<>();
        final List<ForeignKey> foreignKeys = new ArrayList<>();
        final List<Check> checks = new ArrayList<>();
        final List<String> omissions = new ArrayList<>();
        Optional<Index> primaryKey = Optional.empty();
    }

    private final Map<Long, Parts> tables = new HashMap<>();
    private final Generators generators = new Generators();

    private SourceCatalog() {}

    /** Leaves out the tables that are locked, or all if one gets in the way meanwhile. The transaction is then rolled back. */
    public static Map<Long, Description> describeUnlocked(Connection connection, List<Relation> wanted)
            throws SQLException {
        Set<String> locked = Set.copyOf(Sql.strings(connection, LOCKED));
        try {
            return describe(
                    connection,
                    wanted.stream()
                            .filter(relation -> !locked.contains(Long.toString(relation.oid())))
                            .toList());
        } catch (SQLException lockedOrChangedMeanwhile) {
            if (!connection.isClosed()) {
                connection.rollback();
            }
            return Map.of();
        }
    }

    /** The tables by their object ids. Leaves the transaction with {@link Pg#QUALIFY_NAMES} undone. */
    public static Map<Long, Description> describe(Connection connection, List<Relation> relations) throws SQLException {
        SourceCatalog catalog = new SourceCatalog();
        String oids = Pg.oids(relations.stream().map(Relation::oid).toList());
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        Sql.query(connection, COLUMNS.formatted(oids), catalog::addColumn);
        Sql.query(
                connection,
                INDEXES.formatted(oids, Pg.namesOf("i.indrelid", "i.indkey[0:i.indnkeyatts - 1]")),
                catalog::addIndex);
        Sql.query(
                connection,
                CONSTRAINTS.formatted(
                        oids,
                        Pg.namesOf("k.conrelid", "k.conkey"),
                        Pg.namesOf("k.confrelid", "k.confkey"),
                        Pg.namesOf("k.conrelid", CLEARED_ON_DELETE)),
                catalog::addConstraint);
        Sql.query(connection, TRAITS.formatted(oids), catalog::addTraits);
        catalog.generators.readSequences(connection);
        UserTypes types = UserTypes.read(
                connection, catalog.tables.values().stream().flatMap(parts -> Description.used(parts.attributes)));
        Sql.execute(connection, Pg.USUAL_NAMES);
        Map<Long, Description> described = new HashMap<>();
        for (Relation relation : relations) {
            Parts parts = catalog.of(relation.oid());
            described.put(
                    relation.oid(),
                    Description.of(
                            parts.attributes,
                            types,
                            (columns, prerequisites) -> new TableSchema(
                                    relation.path(),
                                    Pg.DIALECT,
                                    columns,
                                    parts.primaryKey,
                                    parts.indexes,
                                    parts.foreignKeys,
                                    parts.checks,
                                    prerequisites,
                                    parts.omissions,
                                    Optional.empty())));
        }
        return described;
    }

    private Parts of(long table) {
        return tables.computeIfAbsent(table, oid -> new Parts());
    }

    private void addColumn(ResultSet row) throws SQLException {
        long table = row.getLong("attrelid");
        String name = row.getString("attname");
        String nativeType = row.getString("type");
        String collation = row.getString("collation");
        Column.Nullability nullability =
                row.getBoolean("attnotnull") ? Column.Nullability.NOT_NULL : Column.Nullability.NULLABLE;
        Generators.Facts facts = generators.note(
                table,
                row.getString("expression"),
                row.getString("attidentity"),
                row.getString("attgenerated"),
                row.getLong("sequence"));
        of(table)
                .attributes
                .add(new Description.Attribute(
                        row.getInt("attnum"),
                        row.getString("xmin"),
                        name,
                        row.getLong("atttypid"),
                        row.getInt("atttypmod"),
                        nativeType,
                        row.getLong("attcollation"),
                        type -> new Column(
                                name, type, nativeType, nullability, collation, generators.of(facts, type))));
    }

    private void addIndex(ResultSet row) throws SQLException {
        String definition = row.getString("definition");
        if (definition == null) {
            return; // Dropped since the snapshot was taken.
        }
        boolean primary = row.getBoolean("indisprimary");
        boolean constraint = row.getBoolean("is_constraint");
        String owner = " " + row.getString("owner") + " ";
        Set<String> columns = new LinkedHashSet<>(Pg.strings(row, "key"));
        if (!primary) {
            columns.addAll(Pg.strings(row, "involved"));
        }
        Index index = new Index(
                row.getString("relname"),
                List.copyOf(columns),
                row.getBoolean("indisunique"),
                primary || row.getBoolean("portable"),
                constraint,
                constraint ? definition : definition.substring(definition.indexOf(owner + "USING ") + owner.length()));
        Parts parts = of(row.getLong("indrelid"));
        if (primary) {
            parts.primaryKey = Optional.of(index);
        } else {
            parts.indexes.add(index);
        }
    }

    private void addConstraint(ResultSet row) throws SQLException {
        Parts parts = of(row.getLong("conrelid"));
        String name = row.getString("conname");
        if (row.getString("contype").equals("f")) {
            parts.foreignKeys.add(new ForeignKey(
                    name,
                    Pg.strings(row, "columns"),
                    new TablePath(row.getString("nspname"), row.getString("relname")),
                    Pg.strings(row, "parent_columns"),
                    row.getString("confmatchtype").equals("f"),
                    action(row.getString("confupdtype")),
                    action(row.getString("confdeltype")),
                    !row.getBoolean("condeferrable")
                            ? ""
                            : row.getBoolean("condeferred") ? "DEFERRABLE INITIALLY DEFERRED" : "DEFERRABLE",
                    Pg.strings(row, "cleared")));
        } else if (row.getString("definition") != null) {
            parts.checks.add(new Check(name, Pg.strings(row, "columns"), row.getString("definition")));
        }
    }

    private void addTraits(ResultSet row) throws SQLException {
        List<String> omissions = of(row.getLong("oid")).omissions;
        if (row.getBoolean("partitioned")) {
            omissions.add("the partitions and their own indexes and keys (the rows are in one table)");
        }
        if (row.getBoolean("inherits")) {
            omissions.add("inheritance (the inherited columns are there)");
        }
        if (row.getBoolean("relrowsecurity")) {
            omissions.add("row security and its policies");
        }
        if (row.getBoolean("unlogged")) {
            omissions.add("UNLOGGED (the target is logged)");
        }
    }

    private static String action(String code) {
        return switch (code) {
            case "r" -> "RESTRICT";
            case "c" -> "CASCADE";
            case "n" -> "SET NULL";
            case "d" -> "SET DEFAULT";
            default -> "NO ACTION";
        };
    }
}
