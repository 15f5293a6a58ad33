package dev.bulkhead.connector.postgres;

import dev.bulkhead.connector.sql.Patient;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.SqlAdvisor;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.util.ServerErrorMessage;

/** The SQL that mends a failure in PostgreSQL. */
final class PgAdvisor extends SqlAdvisor {
    private static final String SUPERUSER = "a superuser";

    PgAdvisor() {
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
        List<String> statements = new ArrayList<>();
        if (patient.ask("SELECT 1 FROM pg_namespace WHERE nspname = " + literal(schema))
                .isEmpty()) {
            statements.add("CREATE SCHEMA IF NOT EXISTS " + quote(schema));
        }
        statements.add("GRANT USAGE, CREATE ON SCHEMA " + quote(schema) + to);
        return Remedy.sql(
                "For a target that does not exist yet, let the job's user create tables in the schema.",
                ADMINISTRATOR,
                statements);
    }

    /** Only a conversion that is marked as lossy is forced. */
    @Override
    protected Optional<String> retyping(Patient patient, Evidence.Field column) {
        String name = quote(column.name());
        return Optional.of("ALTER COLUMN " + name + " TYPE " + column.type()
                + (column.lossless() ? "" : " USING " + name + "::text::" + column.type()));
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
            case NOT_PUBLISHED ->
                List.of(Remedy.sql(
                        "Add the table to the job's publication.",
                        "the owner of both",
                        "ALTER PUBLICATION " + quote(evidence.name()) + " ADD TABLE ONLY " + quote(patient.table())));
            default -> List.of();
        };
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
