package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Patient;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.SqlAdvisor;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.util.ServerErrorMessage;

/** The SQL that mends a failure in PostgreSQL. */
public final class PgAdvisor extends SqlAdvisor {
    private static final String SUPERUSER = "a superuser";

    private static final String READERS = """
            WITH RECURSIVE reads AS (
              SELECT ev_class AS reader, refobjid AS source, refobjsubid AS place FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
              WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass AND ev_class <> refobjid
            ), readers AS (
              SELECT reader, 1 AS depth FROM reads JOIN pg_attribute ON attrelid = source AND attnum = place
              WHERE source = (%s) AND attname = %s
              UNION SELECT reads.reader, depth + 1 FROM readers JOIN reads ON source = readers.reader WHERE depth < 100)
            SELECT nspname, relname, relkind = 'm' FROM readers JOIN pg_class c ON c.oid = reader JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('v', 'm') GROUP BY 1, 2, 3 ORDER BY max(depth) DESC, 1, 2""";

    public PgAdvisor() {
        super(Pg.NAMES);
    }

    @Override
    public Evidence read(Exception error) {
        Optional<ServerErrorMessage> server = PgErrors.server(error);
        String state = PgErrors.state(error);
        // One SQLSTATE serves for several causes, which the server's own function tells apart.
        return switch (server.map(ServerErrorMessage::getRoutine).orElse("")) {
            case "exec_stmt_raise" -> Evidence.of(Cause.TRIGGER);
            case "check_enable_rls" -> Evidence.of(Cause.ROW_SECURITY);
            case "ExecWithCheckOptions" ->
                Evidence.of(state.equals(PgErrors.NO_PRIVILEGE) ? Cause.ROW_SECURITY : Cause.BAD_ROW);
            default -> {
                Evidence found = Evidence.of(state.equals("42704") ? Cause.NO_TYPE : Cause.ofState(state))
                        .naming(server.map(ServerErrorMessage::getConstraint).orElse(""));
                yield server.map(ServerErrorMessage::getColumn).map(found::in).orElse(found);
            }
        };
    }

    @Override
    protected Optional<String> grantee(Patient patient) throws SQLException {
        return Stream.concat(
                        patient.ask("SELECT current_user").stream(),
                        Stream.of(patient.evidence().user()))
                .filter(user -> !user.isEmpty())
                .findFirst()
                .map(this::quote);
    }

    @Override
    protected List<Remedy> grants(Patient patient, String grantee) throws SQLException {
        String to = " TO " + grantee;
        String schema = quote(patient.table().schema());
        boolean absent =
                patient.catalog().isPresent() && patient.ask(oid(patient)).isEmpty();
        if (patient.evidence().cause() == Cause.NO_CREATE_PRIVILEGE
                || (absent && !patient.evidence().atSource())) {
            return List.of(creation(patient, to));
        }
        List<String> statements = new ArrayList<>();
        if (patient.ask("SELECT 1 WHERE has_schema_privilege("
                        + literal(patient.table().schema()) + ", 'USAGE')")
                .isEmpty()) {
            statements.add("GRANT USAGE ON SCHEMA " + schema + to);
        }
        boolean reads = patient.evidence().atSource();
        statements.add("GRANT " + (reads ? "SELECT" : "SELECT, INSERT, UPDATE, DELETE") + " ON "
                + quote(patient.table()) + to);
        if (!reads) {
            patient.ask("SELECT current_database() WHERE NOT has_database_privilege(current_database(), 'TEMP')")
                    .forEach(database -> statements.add("GRANT TEMPORARY ON DATABASE " + quote(database) + to));
        }
        Remedy grant = Remedy.sql("Grant the privilege.", "the owner or a superuser", statements);
        if (reads) {
            return List.of(grant);
        }
        if (patient.catalog().isEmpty()) {
            return List.of(grant, creation(patient, to));
        }
        // The server has one code for a missing privilege and for DDL by someone who is not the owner.
        boolean foreign = !patient.ask(oid(patient) + " AND NOT pg_has_role(relowner, 'USAGE')")
                .isEmpty();
        return foreign ? List.of(grant, handOver(patient, grantee)) : List.of(grant);
    }

    private Remedy handOver(Patient patient, String grantee) {
        return Remedy.sql(
                        "If the job has to alter or recreate the target, hand it to the job's user.",
                        SUPERUSER,
                        alter(patient) + "OWNER TO " + grantee)
                .losing("its present owner loses its rights, and the job may replace the table");
    }

    private Remedy creation(Patient patient, String to) throws SQLException {
        String schema = patient.table().schema();
        List<String> statements = new ArrayList<>(schemaCreation(patient, schema));
        statements.add("GRANT USAGE, CREATE ON SCHEMA " + quote(schema) + to);
        return Remedy.sql(
                "For a target that does not exist yet, let the job's user create tables in the schema.",
                ADMINISTRATOR,
                statements);
    }

    /** Only a conversion that is marked as lossy is forced. A cast to a text of limited length would cut values unsaid. */
    @Override
    protected Optional<String> retyping(Patient patient, Evidence.Field column) throws SQLException {
        String name = quote(column.name());
        if (column.type().matches("smallint|integer|bigint|numeric.*")
                && !patient.ask("SELECT 1 FROM pg_attribute WHERE atttypid = 'boolean'::regtype AND attname = "
                                + literal(column.name()) + " AND attrelid = (" + oid(patient) + ")")
                        .isEmpty()) {
            return Optional.of("ALTER COLUMN " + name + " TYPE " + column.type() + " USING " + name + "::integer");
        }
        boolean builtIn = !column.type().contains(".");
        boolean text = column.type().matches("(?i)(character varying|character|varchar|char)\\(\\d+\\)");
        return Optional.of("ALTER COLUMN " + name + " TYPE " + column.type()
                + (text || (column.lossless() && builtIn) ? "" : " USING " + name + "::text::" + column.type()));
    }

    @Override
    protected List<String> creations(Patient patient) throws SQLException {
        Set<String> statements = new LinkedHashSet<>();
        for (Prerequisite needed : patient.evidence().prerequisites()) {
            if (patient.catalog().isEmpty()
                    || !Foundations.exists(patient.catalog().get(), needed)) {
                statements.addAll(schemaCreation(patient, needed.name().schema()));
                statements.add(needed.create());
                // An enum is created with all its labels.
                statements.addAll(needed.labels().isEmpty() ? needed.refinements() : List.of());
            }
        }
        return List.copyOf(statements);
    }

    private List<String> schemaCreation(Patient patient, String schema) throws SQLException {
        return patient.ask("SELECT 1 FROM pg_namespace WHERE nspname = " + literal(schema))
                        .isEmpty()
                ? List.of("CREATE SCHEMA IF NOT EXISTS " + quote(schema))
                : List.of();
    }

    @Override
    protected Optional<String> allowingNull(Patient patient, String column) {
        return Optional.of("ALTER COLUMN " + quote(column) + " DROP NOT NULL");
    }

    /** The server names every column that refuses a NULL. If it has named none, a domain did. */
    @Override
    protected Optional<String> requiredColumn(Patient patient) {
        return Optional.empty();
    }

    @Override
    protected Optional<String> dropping(Patient patient) throws SQLException {
        String name = patient.evidence().name();
        if (name.isEmpty()) {
            return Optional.empty();
        }
        String own = "SELECT 1 FROM pg_constraint WHERE conname = " + literal(name) + " AND conrelid = (" + oid(patient)
                + ")";
        if (patient.catalog().isEmpty() || !patient.ask(own).isEmpty()) {
            return Optional.of(alter(patient) + "DROP CONSTRAINT " + quote(name));
        }
        return patient
                .ask("SELECT relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE relname = "
                        + literal(name) + " AND indrelid = (" + oid(patient) + ")")
                .stream()
                .map(index -> "DROP INDEX " + quote(patient.table().sibling(index)))
                .findFirst();
    }

    /** {@code ALTER TABLE} renames every kind of relation. */
    @Override
    protected Optional<String> renaming(Patient patient, String name) {
        String sort = patient.evidence().name().endsWith("type") ? "TYPE " : "TABLE ";
        return Optional.of("ALTER " + sort + quote(patient.table()) + " RENAME TO " + quote(name));
    }

    @Override
    protected List<String> silencing(Patient patient) throws SQLException {
        if (patient.catalog().isEmpty() && patient.evidence().cause() == Cause.TRIGGER) {
            return List.of(alter(patient) + "DISABLE TRIGGER USER");
        }
        return patient
                .ask("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D' AND tgrelid = ("
                        + oid(patient) + ") ORDER BY 1")
                .stream()
                .map(trigger -> alter(patient) + "DISABLE TRIGGER " + quote(trigger))
                .toList();
    }

    /** Only locks that can be in a copy's way count, and Bulkhead's own sessions are spared. */
    @Override
    protected List<Remedy> unlocking(Patient patient) {
        String modes = patient.evidence().atSource() ? "= 'AccessExclusiveLock'" : "<> 'AccessShareLock'";
        String holders =
                " FROM pg_stat_activity WHERE datname = current_database() AND application_name NOT ILIKE 'bulkhead%'"
                        + " AND pid IN (SELECT pid FROM pg_locks WHERE mode " + modes + " AND relation = ("
                        + oid(patient) + "))";
        return List.of(
                Remedy.sql(
                        "See who holds a lock on the table, and have them finish.",
                        SUPERUSER,
                        "SELECT pid, usename, state, xact_start, query" + holders),
                Remedy.sql(
                                "End the sessions that hold a lock on the table.",
                                SUPERUSER,
                                "SELECT pg_terminate_backend(pid)" + holders)
                        .losing("their open transactions are rolled back"));
    }

    @Override
    protected List<Remedy> own(Patient patient) throws SQLException {
        Evidence evidence = patient.evidence();
        return switch (evidence.cause()) {
            case ROW_SECURITY ->
                grantee(patient).stream()
                        .map(user -> Remedy.sql(
                                        "Exempt the job's user from row security.",
                                        SUPERUSER,
                                        "ALTER ROLE " + user + " BYPASSRLS")
                                .losing("no policy holds for that user any more, on any table of the server"))
                        .toList();
            case NOT_OWNER ->
                grantee(patient).stream().map(user -> handOver(patient, user)).toList();
            case NO_REPLICA_IDENTITY ->
                List.of(
                        evidence.columns().isEmpty()
                                ? Remedy.sql(
                                        "Have the log identify rows by all their values. Updates and deletes then write more of it.",
                                        OWNER,
                                        alter(patient) + "REPLICA IDENTITY FULL")
                                : Remedy.sql(
                                        "Have the log identify rows by the primary key.",
                                        OWNER,
                                        alter(patient) + "REPLICA IDENTITY DEFAULT"));
            case UNLOGGED ->
                List.of(Remedy.sql(
                        "Have its changes logged. That locks and rewrites the table.",
                        OWNER,
                        alter(patient) + "SET LOGGED"));
            case NO_TYPE -> {
                List<String> statements = creations(patient);
                yield statements.isEmpty()
                        ? List.of()
                        : List.of(Remedy.sql(
                                "Create what the column needs. An extension's package has to be installed on the server first.",
                                SUPERUSER,
                                statements));
            }
            case CHANGE_REFUSED -> views(patient);
            case NOT_PUBLISHED ->
                evidence.name().isEmpty()
                        ? List.of()
                        : List.of(Remedy.sql(
                                "Add the table to the job's publication.",
                                "the owner of both",
                                "ALTER PUBLICATION " + quote(evidence.name()) + " ADD TABLE ONLY "
                                        + quote(patient.table())));
            default -> List.of();
        };
    }

    /** The server neither drops nor retypes a column that a view reads. Views on such a view have to go before it. */
    private List<Remedy> views(Patient patient) throws SQLException {
        List<String> statements = new ArrayList<>();
        for (Evidence.Field column : patient.evidence().columns()) {
            if (column.lossless() || patient.catalog().isEmpty()) {
                continue;
            }
            Sql.query(patient.catalog().get(), READERS.formatted(oid(patient), literal(column.name())), row -> {
                TablePath view = new TablePath(row.getString(1), row.getString(2));
                statements.add("SELECT pg_get_viewdef(" + literal(names.quote(view)) + "::regclass)");
                statements.add("DROP " + (row.getBoolean(3) ? "MATERIALIZED " : "") + "VIEW " + quote(view));
            });
        }
        return statements.isEmpty()
                ? List.of()
                : List.of(Remedy.sql(
                                "Drop the views that read the column. Keep the definitions that this prints, to create them again after the change.",
                                "the views' owner",
                                statements)
                        .losing("the views and their grants are gone until you create them again"));
    }

    @Override
    public List<Remedy> remediesForSink(Connection catalog) throws SQLException {
        return Sql.strings(
                        catalog,
                        "SELECT current_database() FROM pg_settings WHERE name = 'default_transaction_read_only'"
                                + " AND reset_val = 'on' AND source IN ('database', 'configuration file') AND NOT pg_is_in_recovery()")
                .stream()
                .map(database -> Remedy.sql(
                                "The sink's database is set to be read-only. Make it writable, if it is the right one.",
                                "the database's owner",
                                "SET default_transaction_read_only = off",
                                "ALTER DATABASE " + quote(database) + " SET default_transaction_read_only = off")
                        .losing("every user's sessions can write to it again"))
                .toList();
    }

    /** A query that needs no right on the schema, and takes no lock. */
    private String oid(Patient patient) {
        return "SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = "
                + literal(patient.table().schema()) + " AND relname = "
                + literal(patient.table().table());
    }
}
