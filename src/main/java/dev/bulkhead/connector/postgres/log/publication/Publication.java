package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A job's publication, as the catalog has it.
 *
 * @param stamp changes when it is made anew or its options are set; empty if it does not exist
 * @param alterable whether the user may add and remove tables
 * @param viaRoot whether a partition's changes are given as its topmost published ancestor's
 * @param generated whether it has the values of stored generated columns
 * @param schemas for each schema that it has whole, the id of the entry that says so
 */
public record Publication(
        String name,
        String stamp,
        boolean alterable,
        boolean allTables,
        boolean allOperations,
        boolean viaRoot,
        boolean generated,
        Aliases aliases,
        Map<Long, Member> members,
        Map<Long, Long> schemas) {
    /** From this version on, generated columns can be published, and must be if they are part of a replica identity. */
    public static final int GENERATED_VERSION = 18;

    private static final int FILTER_VERSION = 15;

    private static final String OPTIONS = """
            SELECT p.oid || '.' || p.xmin AS stamp, pg_has_role(pubowner, 'USAGE') AND NOT puballtables AS alterable,
                   puballtables, pubinsert AND pubupdate AND pubdelete AND pubtruncate AS complete,
                   j ->> 'pubviaroot' = 'true' AS via_root, j ->> 'pubgencols' = 's' AS generated,
                   coalesce(obj_description(p.oid, 'pg_publication'), '') AS comment
            FROM pg_publication p, to_jsonb(p) j WHERE pubname = '%s'""";

    private static final String MEMBERS = """
            SELECT r.oid, prrelid, nspname, relname, %s AS narrowed
            FROM pg_publication_rel r JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE prpubid = (SELECT oid FROM pg_publication WHERE pubname = '%s')""";

    private static final String SCHEMAS = """
            SELECT pnnspid, oid FROM pg_publication_namespace
            WHERE pnpubid = (SELECT oid FROM pg_publication WHERE pubname = '%s')""";

    /**
     * A table that is listed by name.
     *
     * @param entry differs each time that it is added
     * @param narrowed whether it has a row filter or a column list
     */
    record Member(long entry, TablePath path, boolean narrowed) {}

    /** One that does not exist is given as it would be created. Its tables are left out, since they may be thousands. */
    public static Publication options(Connection connection, String name) throws SQLException {
        try (Statement statement = Sql.plain(connection);
                ResultSet row = statement.executeQuery(OPTIONS.formatted(name))) {
            if (!row.next()) {
                return new Publication(
                        name,
                        "",
                        true,
                        false,
                        true,
                        false,
                        Pg.version(connection) >= GENERATED_VERSION,
                        new Aliases(""),
                        Map.of(),
                        Map.of());
            }
            return new Publication(
                    name,
                    row.getString("stamp"),
                    row.getBoolean("alterable"),
                    row.getBoolean("puballtables"),
                    row.getBoolean("complete"),
                    row.getBoolean("via_root"),
                    row.getBoolean("generated"),
                    new Aliases(row.getString("comment")),
                    Map.of(),
                    Map.of());
        }
    }

    Publication withTables(Connection connection) throws SQLException {
        boolean newer = Pg.version(connection) >= FILTER_VERSION;
        Map<Long, Member> listed = new HashMap<>();
        Sql.query(
                connection,
                MEMBERS.formatted(newer ? "prqual IS NOT NULL OR prattrs IS NOT NULL" : "false", name),
                row -> listed.put(
                        row.getLong("prrelid"),
                        new Member(
                                row.getLong("oid"),
                                new TablePath(row.getString("nspname"), row.getString("relname")),
                                row.getBoolean("narrowed"))));
        Map<Long, Long> whole = new HashMap<>();
        if (newer) {
            Sql.query(connection, SCHEMAS.formatted(name), row -> whole.put(row.getLong(1), row.getLong(2)));
        }
        return new Publication(
                name, stamp, alterable, allTables, allOperations, viaRoot, generated, aliases, listed, whole);
    }

    public boolean exists() {
        return !stamp.isEmpty();
    }

    String creation() {
        return "CREATE PUBLICATION " + name + (generated ? " WITH (publish_generated_columns = stored)" : "");
    }

    Optional<Refusal> obstacle() {
        return allOperations
                ? Optional.empty()
                : Optional.of(new Refusal(
                        Scope.FATAL,
                        "the publication " + name + " leaves some kinds of change out",
                        "As its owner: ALTER PUBLICATION " + name
                                + " SET (publish = 'insert, update, delete, truncate')"));
    }

    /** The id of the entry that publishes the relation itself, if there is one. */
    Optional<Long> entry(Heap relation) {
        if (allTables) {
            return Optional.of(0L);
        }
        return Optional.ofNullable(schemas.get(relation.namespace()))
                .or(() -> Optional.ofNullable(members.get(relation.oid())).map(Member::entry));
    }

    boolean narrows(Heap relation) {
        Member member = members.get(relation.oid());
        return member != null && member.narrowed();
    }
}
