package dev.bulkhead.connector.postgres.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.postgres.catalog.UserTypes;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes any number of existing targets in three queries, none of which waits for a table's lock. */
final class TargetCatalog {

    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname, c.relkind = 'p' AS partitioned, has_schema_privilege(n.oid, 'CREATE') AS can_stage,
                   has_database_privilege(current_database(), 'TEMP') AS allows_temporary, c.relhasrules,
                   EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal) AS has_triggers
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ANY (%s)""";

    /** Subqueries rather than joins: in a catalog that has just grown, the server would read all defaults for each column. */
    private static final String COLUMNS = """
            SELECT a.attrelid, a.attname, a.atttypid, a.atttypmod, format_type(a.atttypid, a.atttypmod) AS type, a.attidentity,
                   a.attgenerated <> '' AS computed,
                   format_type(CASE t.typtype WHEN 'd' THEN
                     (WITH RECURSIVE under (id, base) AS (SELECT t.oid, t.typbasetype
                        UNION ALL SELECT oid, typbasetype FROM pg_type JOIN under ON oid = base)
                      SELECT id FROM under WHERE base = 0) ELSE t.oid END, -1) AS plain_type,
                   a.attnotnull AND NOT a.atthasdef AND a.attidentity = '' AND t.typdefaultbin IS NULL AS required,
                   coalesce(NOT l.collisdeterministic, false) AS blind,
                   CASE WHEN a.atthasdef OR a.attidentity <> '' THEN
                     (SELECT id::regclass::text FROM (
                        SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = a.attrelid
                          AND refobjsubid = a.attnum AND deptype = 'i'
                        UNION ALL SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass
                          AND objid = (SELECT oid FROM pg_attrdef WHERE adrelid = a.attrelid AND adnum = a.attnum)) used (id)
                      WHERE (SELECT relkind FROM pg_class WHERE oid = id) = 'S' LIMIT 1) END AS sequence
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_collation l ON l.oid = a.attcollation
            WHERE a.attrelid = ANY (%s) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum""";

    private static final String KEYS = """
            SELECT i.indrelid, i.indisprimary, i.indisunique AND i.indimmediate AS arbiter, %2$s AS key FROM pg_index i
            WHERE i.indrelid = ANY (%1$s) AND i.indisvalid AND i.indexprs IS NULL AND i.indpred IS NULL""";

    private record Attribute(
            long table,
            String name,
            long type,
            int modifier,
            String nativeType,
            String plainType,
            boolean computed,
            boolean required,
            boolean blind,
            boolean always,
            @Nullable String sequence) {}

    private TargetCatalog() {}

    static List<PgExistingTable.Facts> describe(Connection connection, Collection<Long> tables) throws SQLException {
        if (tables.isEmpty()) {
            return List.of();
        }
        String oids = Pg.oids(tables);
        Map<Long, PgExistingTable.Facts> facts = new HashMap<>();
        Set<Long> triggered = new HashSet<>();
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        Sql.query(connection, TABLES.formatted(oids), row -> {
            TablePath path = new TablePath(row.getString("nspname"), row.getString("relname"));
            facts.put(
                    row.getLong("oid"),
                    new PgExistingTable.Facts(
                            path,
                            row.getBoolean("partitioned"),
                            !row.getBoolean("has_triggers") && !row.getBoolean("relhasrules"),
                            row.getBoolean("can_stage"),
                            row.getBoolean("allows_temporary"),
                            new ArrayList<>(),
                            new ArrayList<>(),
                            new ArrayList<>(),
                            new HashSet<>(),
                            new HashMap<>(),
                            new HashSet<>(),
                            new HashMap<>()));
            if (row.getBoolean("has_triggers")) {
                triggered.add(row.getLong("oid"));
            }
        });
        String found = Pg.oids(facts.keySet());
        List<Attribute> attributes = attributes(connection, found);
        UserTypes types = UserTypes.read(connection, attributes.stream().map(Attribute::type));
        attributes.forEach(attribute -> add(
                requireNonNull(facts.get(attribute.table())), attribute, types, triggered.contains(attribute.table())));
        Sql.query(connection, KEYS.formatted(found, Pg.namesOf("i.indrelid", "i.indkey[0:i.indnkeyatts - 1]")), row -> {
            PgExistingTable.Facts table = requireNonNull(facts.get(row.getLong("indrelid")));
            table.indexed().add(Pg.strings(row, "key").get(0));
            if (row.getBoolean("indisprimary")) {
                table.primaryKey().addAll(Pg.strings(row, "key"));
            }
            if (row.getBoolean("arbiter")) {
                table.arbiters().add(Set.copyOf(Pg.strings(row, "key")));
            }
        });
        Sql.execute(connection, Pg.USUAL_NAMES);
        return List.copyOf(facts.values());
    }

    private static List<Attribute> attributes(Connection connection, String oids) throws SQLException {
        List<Attribute> attributes = new ArrayList<>();
        Sql.query(
                connection,
                COLUMNS.formatted(oids),
                row -> attributes.add(new Attribute(
                        row.getLong("attrelid"),
                        row.getString("attname"),
                        row.getLong("atttypid"),
                        row.getInt("atttypmod"),
                        row.getString("type"),
                        row.getString("plain_type"),
                        row.getBoolean("computed"),
                        row.getBoolean("required"),
                        row.getBoolean("blind"),
                        row.getString("attidentity").equals("a"),
                        row.getString("sequence"))));
        return attributes;
    }

    /** A trigger may fill a column that has no default, so a table with triggers has no column that is surely required. */
    private static void add(PgExistingTable.Facts table, Attribute column, UserTypes types, boolean hasTriggers) {
        DataType type = types.dataType(column.type(), column.modifier());
        table.columns()
                .add(new TargetColumn(
                        column.name(),
                        type,
                        column.nativeType(),
                        column.computed(),
                        column.required() && !hasTriggers,
                        column.blind() || types.isCaseBlind(column.type())));
        table.plainTypes().put(column.name(), column.plainType());
        if (column.always()) {
            table.alwaysGenerated().add(column.name());
        }
        if (column.sequence() != null && type.kind().isNumber()) {
            table.sequences().put(column.name(), column.sequence());
        }
    }
}
