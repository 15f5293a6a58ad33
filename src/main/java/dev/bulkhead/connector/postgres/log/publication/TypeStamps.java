package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Digest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells when the database's own types have changed, which leaves no trace in the tables that use them. It locks nothing. */
public final class TypeStamps {
    private static final String QUERY = """
            WITH RECURSIVE uses (whole, part) AS (
                SELECT oid, oid FROM unnest(%s) oid
                UNION SELECT whole, inner_ FROM uses, LATERAL (
                    SELECT refobjid FROM pg_depend
                    WHERE classid = 'pg_type'::regclass AND objid = part AND refclassid = 'pg_type'::regclass
                    UNION ALL SELECT atttypid FROM pg_type t JOIN pg_attribute ON attrelid = typrelid
                    WHERE t.oid = part AND attnum > 0) parts (inner_)
                WHERE inner_ >= 16384)
            SELECT whole, array_agg(DISTINCT typnamespace || ' ' || typname) AS names, array_agg(stamp ORDER BY stamp) AS stamps
            FROM uses JOIN pg_type t ON t.oid = part LEFT JOIN LATERAL (
                SELECT oid || '.' || xmin FROM pg_enum WHERE enumtypid = part
                UNION ALL SELECT part || ':' || string_agg(attnum || ' ' || atttypid, ',' ORDER BY attnum)
                FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0) stamps (stamp) ON true
            GROUP BY whole""";

    private final Map<Long, List<String>> stamps = new HashMap<>();
    private final Map<Long, String> summaries = new HashMap<>();

    static TypeStamps read(Connection connection, Set<Long> types) throws SQLException {
        TypeStamps read = new TypeStamps();
        if (!types.isEmpty()) {
            Sql.query(connection, QUERY.formatted(Pg.oids(types)), row -> {
                List<String> found = Pg.strings(row, "stamps");
                read.stamps.put(row.getLong("whole"), found);
                read.summaries.put(row.getLong("whole"), Digest.of(row.getString("names") + found));
            });
        }
        return read;
    }

    /** One for each label and each composite type within the type. Its values read the same while it loses none of them. */
    public List<String> of(long type) {
        return stamps.getOrDefault(type, List.of());
    }

    /** Differs once the type has other stamps or another name. */
    String summary(long type) {
        return summaries.getOrDefault(type, "");
    }
}
