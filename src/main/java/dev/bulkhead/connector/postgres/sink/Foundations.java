package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.catalog.UserTypes;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What tables share at the sink: schemas, extensions, collations and types. Each is created once, and committed at once. */
final class Foundations {

    private static final Pattern QUALIFIED = Pattern.compile("(?:\\w+|\"[^\"]+\")\\.(\\w+)(.*)");

    private final Warnings warnings;
    private final Map<String, Boolean> schemas = new ConcurrentHashMap<>();
    private final Map<String, String> extensionTypes = new ConcurrentHashMap<>();
    private final Set<String> collations = ConcurrentHashMap.newKeySet();
    private final Set<Prerequisite> present = ConcurrentHashMap.newKeySet();
    private final Set<Prerequisite> differing = ConcurrentHashMap.newKeySet();
    private final Set<String> typeDefinitions = new HashSet<>();
    private final Set<String> unknownTypes = ConcurrentHashMap.newKeySet();
    private volatile boolean canCreateSchemas;

    Foundations(Warnings warnings) {
        this.warnings = warnings;
    }

    /** Forgets what it knew before, since any of it may have been dropped. */
    synchronized void read(Connection connection) throws SQLException {
        Map<String, Boolean> found = new HashMap<>();
        Sql.query(connection, """
                SELECT 's', nspname::text, has_schema_privilege(oid, 'CREATE')::text FROM pg_namespace
                UNION ALL SELECT 'e', typname, typnamespace::regnamespace::text FROM pg_type
                          WHERE oid IN (SELECT objid FROM pg_depend WHERE classid = 'pg_type'::regclass AND deptype = 'e')
                UNION ALL SELECT 'c', format('%s.%I', collnamespace::regnamespace, collname), '' FROM pg_collation
                UNION ALL SELECT 'd', '', has_database_privilege(current_database(), 'CREATE')::text""", row -> {
            switch (row.getString(1)) {
                case "s" -> found.put(row.getString(2), row.getBoolean(3));
                case "e" -> extensionTypes.put(row.getString(2), row.getString(3));
                case "c" -> collations.add(row.getString(2));
                default -> canCreateSchemas = row.getBoolean(3);
            }
        });
        schemas.putAll(found);
        schemas.keySet().retainAll(found.keySet());
        present.clear();
        typeDefinitions.clear();
    }

    /** What is more than a type's name, such as a serial or one with a collation, is left to CREATE TABLE. */
    void lookUpChosenTypes(Connection connection, List<Destination> destinations) throws SQLException {
        Set<String> chosen = new HashSet<>();
        for (Destination destination : destinations) {
            chosen.addAll(destination.types().bySourceType().values());
            chosen.addAll(destination.types().byColumn().values());
        }
        for (String type : chosen) {
            String unknown = "SELECT 1 WHERE to_regtype(" + Pg.literal(type) + ") IS NULL";
            if (!type.toLowerCase(Locale.ROOT).contains("serial")
                    && Script.attempt(connection, unknown).isEmpty()
                    && !Sql.strings(connection, unknown).isEmpty()) {
                unknownTypes.add(type);
            } else {
                unknownTypes.remove(type);
            }
        }
    }

    boolean lacksType(String chosen) {
        return unknownTypes.contains(chosen);
    }

    /** Whether a column of the table can have the collation: the sink has it, or it will be created. */
    boolean offersCollation(String collation) {
        return collations.contains(collation) || !collation.startsWith("pg_catalog.");
    }

    /** A source's type as the sink names it, which differs if its extension is installed in another schema. */
    String relocate(String type, List<Prerequisite> prerequisites) {
        Matcher parts = QUALIFIED.matcher(type);
        if (!parts.matches()
                || prerequisites.stream().noneMatch(needed -> needed.sort() == Prerequisite.Sort.EXTENSION)) {
            return type;
        }
        String name = parts.group(1);
        boolean own = prerequisites.stream()
                .anyMatch(needed -> needed.sort() == Prerequisite.Sort.TYPE
                        && needed.name().table().equals(name));
        String schema = own ? null : extensionTypes.get(name);
        return schema == null ? type : schema + "." + name + parts.group(2);
    }

    private String grantFor(Connection connection, String schema) throws SQLException {
        String object = schemas.containsKey(schema)
                ? "USAGE, CREATE ON SCHEMA " + Pg.quote(schema)
                : "CREATE ON DATABASE " + Pg.quote(connection.getCatalog());
        return "GRANT " + object + " TO "
                + Pg.quote(Sql.strings(connection, "SELECT current_user").get(0));
    }

    void check(Connection connection, String schema, List<Prerequisite> prerequisites) throws SQLException {
        if (!schemas.getOrDefault(schema, canCreateSchemas)) {
            throw Refusal.ofTable(
                            "this user may not create " + (schemas.containsKey(schema) ? "tables in " : "")
                                    + "the schema " + schema + " at the sink",
                            "Run: " + grantFor(connection, schema) + "; or choose another schema with sink.schema")
                    .showing(Evidence.of(Cause.NO_CREATE_PRIVILEGE));
        }
        for (Prerequisite needed : prerequisites) {
            if (needed.sort() == Prerequisite.Sort.EXTENSION
                    && Sql.strings(
                                    connection,
                                    "SELECT name FROM pg_available_extensions WHERE name = "
                                            + Pg.literal(needed.name().table()))
                            .isEmpty()) {
                throw missingExtension(needed, "the server does not have it", null);
            }
            if (!mayCreate(needed) && !exists(connection, needed)) {
                throw notCreatable(needed);
            }
        }
    }

    /** Who may create an extension is for the server to say. */
    private boolean mayCreate(Prerequisite needed) {
        return needed.sort() == Prerequisite.Sort.EXTENSION
                || schemas.getOrDefault(needed.name().schema(), canCreateSchemas);
    }

    private static Refusal notCreatable(Prerequisite needed) {
        return Refusal.ofTable(
                        "a column needs " + needed.name()
                                + ", and this user may not create it in that schema at the sink",
                        "Have the schema's owner run " + needed.create() + ", or choose another type with sink.types")
                .showing(Evidence.of(Cause.NO_TYPE).after(List.of(needed)));
    }

    /** Commits whatever it creates, so it comes first in a transaction. */
    void provide(Connection connection, Set<String> wantedSchemas, List<Prerequisite> prerequisites)
            throws SQLException {
        if (schemas.keySet().containsAll(wantedSchemas) && present.containsAll(prerequisites)) {
            return;
        }
        synchronized (this) {
            for (String schema : wantedSchemas) {
                provideSchema(connection, schema);
            }
            for (Prerequisite needed : prerequisites) {
                if (present.contains(needed)) {
                    continue;
                }
                if (!createIfMissing(connection, needed) && needed.sort() == Prerequisite.Sort.TYPE) {
                    reconcile(connection, needed);
                }
                present.add(needed);
            }
        }
    }

    /** Returns false if it was there, or another process was quicker. */
    private boolean createIfMissing(Connection connection, Prerequisite needed) throws SQLException {
        if (exists(connection, needed)) {
            return false;
        } else if (!mayCreate(needed)) {
            throw notCreatable(needed);
        }
        provideSchema(connection, needed.name().schema());
        AdvisoryLocks.await(connection, needed.sort() + " " + Pg.quote(needed.name()));
        boolean missing = !exists(connection, needed);
        if (missing) {
            create(connection, needed);
        }
        connection.commit();
        return missing;
    }

    /** The statements for those that the sink lacks. */
    static List<String> creations(Connection connection, List<Prerequisite> prerequisites) throws SQLException {
        List<String> statements = new ArrayList<>();
        for (Prerequisite needed : prerequisites) {
            if (!exists(connection, needed)) {
                statements.add(needed.create());
            }
        }
        return statements;
    }

    /** Whether the sink has one of these types under the same name, but defined otherwise. */
    boolean anyDiffers(List<Prerequisite> prerequisites) {
        return prerequisites.stream().anyMatch(differing::contains);
    }

    /** A type that is there may be in use, so all that is done to it is to give an enum the labels that it lacks. */
    private void reconcile(Connection connection, Prerequisite type) throws SQLException {
        // Another process may have created it since they were read.
        if (!typeDefinitions.contains(type.create())) {
            typeDefinitions.addAll(UserTypes.definitions(connection));
        }
        if (typeDefinitions.contains(type.create())) {
            return;
        }
        differing.add(type);
        List<String> labels = type.refinements().stream()
                .filter(sql -> sql.startsWith("ALTER TYPE"))
                .toList();
        boolean extended = !labels.isEmpty()
                && Script.attempt(connection, String.join("; ", labels)).isEmpty();
        connection.commit();
        warnings.warn("The sink's type " + type.name() + " differs from the source's, and "
                + (extended ? "was given any labels that it lacked." : "is used as it is."));
    }

    private void provideSchema(Connection connection, String schema) throws SQLException {
        if (!schemas.containsKey(schema)) {
            AdvisoryLocks.await(connection, "SCHEMA " + Pg.quote(schema));
            if (Sql.strings(connection, "SELECT 1 FROM pg_namespace WHERE nspname = " + Pg.literal(schema))
                    .isEmpty()) {
                Sql.execute(connection, "CREATE SCHEMA IF NOT EXISTS " + Pg.quote(schema));
            }
            connection.commit();
            schemas.put(schema, true);
        }
    }

    static boolean exists(Connection connection, Prerequisite needed) throws SQLException {
        String name = Pg.literal(needed.name().table());
        String schema = "(SELECT oid FROM pg_namespace WHERE nspname = "
                + Pg.literal(needed.name().schema()) + ")";
        String query =
                switch (needed.sort()) {
                    case EXTENSION -> "SELECT 1 FROM pg_extension WHERE extname = " + name;
                    case COLLATION ->
                        "SELECT 1 FROM pg_collation WHERE collname = " + name + " AND collnamespace = " + schema;
                    case TYPE -> "SELECT 1 FROM pg_type WHERE typname = " + name + " AND typnamespace = " + schema;
                };
        return !Sql.strings(connection, query).isEmpty();
    }

    private void create(Connection connection, Prerequisite needed) throws SQLException {
        Script script = new Script().must(needed.create());
        needed.refinements().forEach(sql -> script.may(sql, "a check or default of the type " + needed.name()));
        try {
            script.run(connection, warnings::warn, UnaryOperator.identity());
        } catch (SQLException failure) {
            if (needed.sort() == Prerequisite.Sort.EXTENSION
                    && Set.of("42501", "0A000", "58P01").contains(PgErrors.state(failure))) {
                throw missingExtension(needed, PgErrors.message(failure), failure);
            }
            throw failure;
        }
    }

    private static Refusal missingExtension(Prerequisite extension, String reason, @Nullable SQLException cause) {
        return new Refusal(
                        Scope.TABLE,
                        "a column needs the extension " + extension.name().table()
                                + ", which cannot be created at the sink: " + reason,
                        "Have an administrator run " + extension.create() + ", or map the type to text with sink.types",
                        cause)
                .showing(Evidence.of(Cause.NO_TYPE).after(List.of(extension)));
    }
}
