package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Patient;
import dev.bulkhead.connector.sql.SqlAdvisor;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;

/** The SQL that mends a failure in H2. */
public final class H2Advisor extends SqlAdvisor {
    private static final int LONGEST_NAME = 256;

    public H2Advisor() {
        super(new Identifiers("\"", LONGEST_NAME, Identifiers.Unit.CHARACTERS));
    }

    @Override
    public Evidence read(Exception error) {
        if (!(error instanceof SQLException failure)) {
            return Evidence.NONE;
        }
        return Evidence.of(
                switch (failure.getErrorCode()) {
                    case ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1 -> Cause.NO_PRIVILEGE;
                    case ErrorCode.ERROR_EXECUTING_TRIGGER_3 -> Cause.TRIGGER;
                    default -> Cause.ofState(failure.getSQLState());
                });
    }

    /** H2 keeps users' names in upper case, whatever the login. */
    @Override
    protected Optional<String> grantee(Patient patient) throws SQLException {
        return Stream.concat(
                        patient.ask("SELECT CURRENT_USER").stream(),
                        Stream.of(patient.evidence().user().toUpperCase(Locale.ROOT)))
                .filter(user -> !user.isEmpty())
                .findFirst()
                .map(this::quote);
    }

    @Override
    protected List<Remedy> grants(Patient patient, String grantee) {
        return List.of(
                patient.evidence().atSource()
                        ? Remedy.sql(
                                "Grant the privilege.",
                                ADMINISTRATOR,
                                "GRANT SELECT ON " + quote(patient.table()) + " TO " + grantee)
                        : Remedy.sql(
                                "Let the job's user create and write tables. H2 has that right only for all schemas at once.",
                                ADMINISTRATOR,
                                "GRANT ALTER ANY SCHEMA TO " + grantee));
    }

    @Override
    protected Optional<String> retyping(Patient patient, Evidence.Field column) {
        return Optional.of("ALTER COLUMN " + quote(column.name()) + " SET DATA TYPE " + column.type());
    }

    @Override
    protected Optional<String> allowingNull(Patient patient, String column) {
        return Optional.of("ALTER COLUMN " + quote(column) + " DROP NOT NULL");
    }

    @Override
    protected Optional<String> requiredColumn(Patient patient) throws SQLException {
        return patient.among(patient.ask(
                "SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS" + about(patient) + " AND IS_NULLABLE = 'NO'"));
    }

    /** A duplicate is reported by its index, which does not say what constraint it serves. */
    @Override
    protected Optional<String> dropping(Patient patient) throws SQLException {
        Cause cause = patient.evidence().cause();
        if (cause == Cause.DUPLICATE) {
            return Optional.empty();
        }
        String type = cause == Cause.CHECK ? "CHECK" : "FOREIGN KEY";
        return patient.among(patient.ask("SELECT CONSTRAINT_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS"
                        + about(patient) + " AND CONSTRAINT_TYPE = " + literal(type)))
                .map(name -> alter(patient) + "DROP CONSTRAINT " + quote(name));
    }

    @Override
    protected Optional<String> renaming(Patient patient, String name) {
        return patient.evidence().name().equals("view")
                ? Optional.of("ALTER VIEW " + quote(patient.table()) + " RENAME TO "
                        + quote(patient.table().sibling(name)))
                : Optional.empty();
    }

    /** A trigger cannot be disabled here. */
    @Override
    protected List<String> silencing(Patient patient) {
        return List.of();
    }

    @Override
    protected List<Remedy> unlocking(Patient patient) {
        return List.of(
                Remedy.sql(
                        "See which sessions have uncommitted work, and have them finish.",
                        ADMINISTRATOR,
                        "SELECT SESSION_ID, USER_NAME, SESSION_START FROM INFORMATION_SCHEMA.SESSIONS WHERE CONTAINS_UNCOMMITTED"));
    }

    private String about(Patient patient) {
        return " WHERE TABLE_SCHEMA = " + literal(patient.table().schema()) + " AND TABLE_NAME = "
                + literal(patient.table().table());
    }
}
