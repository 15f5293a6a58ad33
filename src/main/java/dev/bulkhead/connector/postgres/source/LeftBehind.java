package dev.bulkhead.connector.postgres.source;

import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Lists what stands in or beside the copied tables and is not copied. */
final class LeftBehind {

    private static final String QUERY = """
            WITH copied AS (SELECT oid, relnamespace, relowner, relacl, oid::regclass::text AS name FROM pg_class WHERE oid = ANY (%s)),
                 foreign_objects AS (SELECT objid FROM pg_depend WHERE deptype IN ('e', 'i'))
            SELECT CASE relkind WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' WHEN 'f' THEN 'foreign table ' ELSE 'sequence ' END
                     || oid::regclass::text
            FROM pg_class c WHERE relnamespace IN (SELECT relnamespace FROM copied) AND oid NOT IN (SELECT oid FROM copied)
              AND (relkind IN ('v', 'm', 'f') AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
                OR relkind = 'S' AND oid NOT IN (SELECT objid FROM foreign_objects)
                   AND oid NOT IN (SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass))
            UNION ALL SELECT 'routine ' || oid::regprocedure::text FROM pg_proc
              WHERE pronamespace IN (SELECT relnamespace FROM copied) AND oid NOT IN (SELECT objid FROM foreign_objects)
            UNION ALL SELECT format('trigger %%I on %%s', tgname, name) FROM pg_trigger JOIN copied ON copied.oid = tgrelid WHERE NOT tgisinternal
            UNION ALL SELECT format('rule %%I on %%s', rulename, name) FROM pg_rewrite JOIN copied ON copied.oid = ev_class WHERE rulename <> '_RETURN'
            UNION ALL SELECT format('policy %%I on %%s', polname, name) FROM pg_policy JOIN copied ON copied.oid = polrelid
            UNION ALL SELECT 'grants on ' || name FROM copied WHERE EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee <> relowner)
            UNION ALL SELECT 'comments on ' || name FROM copied WHERE oid IN (SELECT objoid FROM pg_description WHERE classoid = 'pg_class'::regclass)
            ORDER BY 1""";

    private LeftBehind() {}

    static List<String> list(Connection connection, List<Relation> copied) throws SQLException {
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        return Sql.strings(
                connection,
                QUERY.formatted(Pg.oids(copied.stream().map(Relation::oid).toList())));
    }
}
