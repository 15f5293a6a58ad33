package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/** A database's own types and collations: what they hold, and how another server gets them. */
public final class UserTypes {

    /** Object ids from here on were not made with the database. */
    private static final long FIRST_OID = 16384;

    private static final int LONGEST_LABEL = 63;

    private static final String TYPES = """
            SELECT t.oid, n.nspname, t.typname, t.typtype, t.typbasetype, t.typtypmod, t.typelem, e.extname, en.nspname AS extschema,
                   CASE t.typtype
                     WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', t.oid::regtype,
                       (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
                     WHEN 'd' THEN format('CREATE DOMAIN %s AS %s%s%s', t.oid::regtype, format_type(t.typbasetype, t.typtypmod),
                       (SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation
                        WHERE oid = t.typcollation AND collname <> 'default'),
                       CASE WHEN t.typnotnull THEN ' NOT NULL' END)
                     WHEN 'c' THEN format('CREATE TYPE %s AS (%s)', t.oid::regtype,
                       (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
                        FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped))
                     WHEN 'r' THEN (SELECT format('CREATE TYPE %s AS RANGE (subtype = %s)', t.oid::regtype, rngsubtype::regtype)
                                    FROM pg_range WHERE rngtypid = t.oid)
                   END AS definition,
                   ARRAY(SELECT format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', t.oid::regtype, conname, pg_get_constraintdef(oid))
                         FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'
                         UNION ALL SELECT format('ALTER DOMAIN %s SET DEFAULT %s', t.oid::regtype, pg_get_expr(t.typdefaultbin, 0))
                         WHERE t.typdefaultbin IS NOT NULL)
              || ARRAY(SELECT format('ALTER TYPE %s ADD VALUE IF NOT EXISTS %L%s', t.oid::regtype, enumlabel,
                  ' BEFORE ' || quote_literal(lead(enumlabel) OVER (ORDER BY enumsortorder)))
                FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder DESC) AS refinements,
                   ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
                   ARRAY(SELECT refobjid::int8 FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = t.oid
                           AND refclassid IN ('pg_type'::regclass, 'pg_collation'::regclass)
                         UNION SELECT atttypid::int8 FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0) AS needs
            FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
            LEFT JOIN pg_depend d ON d.classid = 'pg_type'::regclass AND d.objid = t.oid AND d.deptype = 'e'
            LEFT JOIN pg_extension e ON e.oid = d.refobjid LEFT JOIN pg_namespace en ON en.oid = e.extnamespace
            LEFT JOIN pg_type element ON element.oid = t.typelem
            LEFT JOIN pg_class c ON c.oid = coalesce(element.typrelid, t.typrelid)
            WHERE t.oid >= 16384 AND coalesce(c.relkind, 'c') = 'c'""";

    /** The column that holds an ICU locale has a different name in each recent version. */
    private static final String COLLATIONS = """
            SELECT c.oid, n.nspname, c.collname, format('CREATE COLLATION %I.%I (provider = %s, locale = %L, deterministic = %s)',
                     n.nspname, c.collname, CASE c.collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
                     coalesce(j ->> 'colllocale', j ->> 'colliculocale', j ->> 'collcollate'), c.collisdeterministic::text) AS definition
            FROM pg_collation c JOIN pg_namespace n ON n.oid = c.collnamespace, to_jsonb(c) j
            WHERE c.oid >= 16384 AND n.nspname <> 'pg_catalog'""";

    private record Entry(
            String name,
            char sort,
            long base,
            int baseModifier,
            long element,
            List<String> labels,
            Optional<Prerequisite> prerequisite,
            List<Long> needs) {}

    private final Map<Long, Entry> entries = new HashMap<>();

    /** Reads them all if any of the given types or collations is not built in. Needs {@link Pg#QUALIFY_NAMES}. */
    public static UserTypes read(Connection connection, Stream<Long> used) throws SQLException {
        UserTypes types = new UserTypes();
        if (used.anyMatch(oid -> oid >= FIRST_OID)) {
            Sql.query(connection, TYPES, types::addType);
            Sql.query(connection, COLLATIONS, types::addCollation);
        }
        return types;
    }

    /** The statement that would create each of the database's own types. */
    public static Set<String> definitions(Connection connection) throws SQLException {
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        List<String> all = Sql.strings(connection, "SELECT definition FROM (" + TYPES + ") types");
        Sql.execute(connection, Pg.USUAL_NAMES);
        return Set.copyOf(all);
    }

    private void addType(ResultSet row) throws SQLException {
        String extension = row.getString("extname");
        String definition = row.getString("definition");
        List<String> labels = Pg.strings(row, "labels");
        Prerequisite prerequisite = null;
        if (extension != null) {
            TablePath name = new TablePath(row.getString("extschema"), extension);
            String create =
                    "CREATE EXTENSION " + Pg.quote(extension) + " SCHEMA " + Pg.quote(name.schema()) + " CASCADE";
            prerequisite = new Prerequisite(Prerequisite.Sort.EXTENSION, name, create, List.of());
        } else if (definition != null) {
            TablePath name = new TablePath(row.getString("nspname"), row.getString("typname"));
            prerequisite =
                    new Prerequisite(Prerequisite.Sort.TYPE, name, definition, Pg.strings(row, "refinements"), labels);
        }
        entries.put(
                row.getLong("oid"),
                new Entry(
                        row.getString("typname"),
                        row.getString("typtype").charAt(0),
                        row.getLong("typbasetype"),
                        row.getInt("typtypmod"),
                        row.getLong("typelem"),
                        labels,
                        Optional.ofNullable(prerequisite),
                        Pg.strings(row, "needs").stream().map(Long::valueOf).toList()));
    }

    private void addCollation(ResultSet row) throws SQLException {
        TablePath name = new TablePath(row.getString("nspname"), row.getString("collname"));
        Prerequisite collation =
                new Prerequisite(Prerequisite.Sort.COLLATION, name, row.getString("definition"), List.of());
        entries.put(
                row.getLong("oid"),
                new Entry(name.table(), ' ', 0, 0, 0, List.of(), Optional.of(collation), List.of()));
    }

    public DataType dataType(long oid, int modifier) {
        Entry entry = entries.get(oid);
        if (entry == null) {
            return PgTypes.builtIn(oid, modifier);
        }
        if (entry.sort() == 'd') {
            return dataType(entry.base(), entry.baseModifier());
        }
        if (entry.sort() == 'e') {
            return DataType.sized(Kind.VARCHAR, LONGEST_LABEL);
        }
        return DataType.of(isCaseBlind(oid) ? Kind.VARCHAR : Kind.OTHER);
    }

    /** The type under any domains. */
    long base(long oid) {
        Entry entry = entries.get(oid);
        return entry != null && entry.sort() == 'd' ? base(entry.base()) : oid;
    }

    /** See {@link PgTypes#family}. */
    public long family(long oid) {
        return PgTypes.family(isCaseBlind(oid) ? Oid.TEXT : base(oid));
    }

    /** Those of an enum or of an array of one, under any domains. None for another type. */
    public List<String> labels(long oid) {
        Entry entry = entries.get(base(oid));
        Entry element = entry == null || entry.element() == 0 ? entry : entries.get(base(entry.element()));
        return element == null ? List.of() : element.labels();
    }

    boolean isEnum(long oid) {
        Entry entry = entries.get(oid);
        return entry != null && entry.sort() == 'e';
    }

    public boolean isCaseBlind(long oid) {
        Entry entry = entries.get(base(oid));
        return entry != null && entry.sort() == 'b' && entry.name().equals("citext");
    }

    /** What these types and collations need, each after what it needs itself. */
    public List<Prerequisite> prerequisites(Stream<Long> oids) {
        Set<Prerequisite> ordered = new LinkedHashSet<>();
        Set<Long> seen = new HashSet<>();
        oids.forEach(oid -> collect(oid, seen, ordered));
        return List.copyOf(ordered);
    }

    private void collect(long oid, Set<Long> seen, Set<Prerequisite> ordered) {
        Entry entry = entries.get(oid);
        if (entry != null && seen.add(oid)) {
            entry.needs().forEach(need -> collect(need, seen, ordered));
            entry.prerequisite().ifPresent(ordered::add);
        }
    }
}
