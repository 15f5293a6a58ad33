package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.binlog.Obstacles;
import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Patient;
import dev.bulkhead.connector.sql.SqlAdvisor;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The SQL that mends a failure in MySQL or MariaDB. */
public final class MySqlAdvisor extends SqlAdvisor {
    private static final String WRITING =
            "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES, CREATE TEMPORARY TABLES";

    public MySqlAdvisor() {
        super(Syntax.NAMES);
    }

    @Override
    public Evidence read(Exception error) {
        if (!(error instanceof SQLException failure)) {
            return Evidence.NONE;
        }
        return Evidence.of(
                Errors.isDenied(failure)
                        ? Cause.NO_PRIVILEGE
                        : switch (failure.getErrorCode()) {
                            case 1048, 1263 -> Cause.NULL_VALUE;
                            case 3819, 4025 -> Cause.CHECK;
                            case 1062, 1586 -> Cause.DUPLICATE;
                            case 1451, 1452 -> Cause.FOREIGN_KEY;
                            case 1644 -> Cause.TRIGGER;
                            default -> Cause.ofState(failure.getSQLState());
                        });
    }

    /** The host is part of the account, and only the server knows which one matched. */
    @Override
    protected Optional<String> grantee(Patient patient) throws SQLException {
        if (patient.catalog().isPresent()) {
            return Optional.of(Obstacles.account(patient.catalog().get()));
        }
        return Optional.of(patient.evidence().user())
                .filter(user -> !user.isEmpty())
                .map(user -> literal(user) + "@'%'");
    }

    @Override
    protected List<Remedy> grants(Patient patient, String grantee) {
        String doubt = patient.catalog().isPresent() ? "" : " If the account's host is not %, correct it first.";
        if (patient.evidence().atSource()) {
            return List.of(Remedy.sql(
                    "Grant the privilege." + doubt,
                    ADMINISTRATOR,
                    "GRANT SELECT ON " + quote(patient.table()) + " TO " + grantee));
        }
        // A database's name is a pattern here.
        String database = quote(patient.table().schema().replaceAll("[\\\\_%]", "\\\\$0"));
        return List.of(Remedy.sql(
                "Grant what a copy needs. It works through tables of its own, so that goes for the whole database."
                        + doubt,
                ADMINISTRATOR,
                "GRANT " + WRITING + " ON " + database + ".* TO " + grantee));
    }

    @Override
    protected Optional<String> retyping(Patient patient, Evidence.Field column) throws SQLException {
        return definition(patient, column.name()).map(held -> {
            int collation = held.type().lastIndexOf(" COLLATE ");
            boolean keeps = collation >= 0 && column.type().matches("(?i)(var)?char.*|\\w*text");
            return held.typed(column.type() + (keeps ? held.type().substring(collation) : ""))
                    .modify();
        });
    }

    @Override
    protected Optional<String> allowingNull(Patient patient, String column) throws SQLException {
        return definition(patient, column).map(held -> held.allowingNull(true).modify());
    }

    /** {@code MODIFY} drops whatever it does not restate, so there is none without the catalog. */
    private static Optional<Definition> definition(Patient patient, String column) throws SQLException {
        if (patient.catalog().isEmpty()) {
            return Optional.empty();
        }
        Connection connection = patient.catalog().get();
        ServerFacts facts = ServerFacts.read(connection);
        Optional<CatalogTable> table = Catalog.read(connection, facts, patient.table());
        Optional<Column> held = table.stream()
                .flatMap(found -> MySqlRemodeller.columnsOf(found).stream())
                .filter(each -> each.name().equals(column))
                .findFirst();
        return held.isPresent()
                ? Optional.of(Definition.read(connection, table.orElseThrow(), held.get(), facts.mariaDb()))
                : Optional.empty();
    }

    @Override
    protected Optional<String> requiredColumn(Patient patient) throws SQLException {
        return patient.among(patient.ask("SELECT column_name FROM information_schema.columns" + about(patient)
                + " AND is_nullable = 'NO' AND column_key <> 'PRI'"));
    }

    @Override
    protected Optional<String> dropping(Patient patient) throws SQLException {
        Cause cause = patient.evidence().cause();
        String types = cause == Cause.CHECK
                ? "'CHECK'"
                : cause == Cause.DUPLICATE ? "'UNIQUE', 'PRIMARY KEY'" : "'FOREIGN KEY'";
        Optional<String> name = patient.among(
                        patient.ask("SELECT constraint_name FROM information_schema.table_constraints" + about(patient)
                                + " AND constraint_type IN (" + types + ")"))
                .filter(found -> !found.equals(CatalogTable.PRIMARY));
        // MariaDB names a column's own check after the column, and drops it only with the column's definition.
        Optional<Definition> column =
                cause == Cause.CHECK && name.isPresent() ? definition(patient, name.get()) : Optional.empty();
        return column.flatMap(Definition::unchecked)
                .map(Definition::modify)
                .or(() -> name.map(found -> "DROP CONSTRAINT " + quote(found)))
                .map(clause -> alter(patient) + clause);
    }

    @Override
    protected Optional<String> renaming(Patient patient, String name) {
        return Optional.of("RENAME TABLE " + quote(patient.table()) + " TO "
                + quote(patient.table().sibling(name)));
    }

    /** A trigger cannot be disabled here, and dropping it would lose its source. */
    @Override
    protected List<String> silencing(Patient patient) {
        return List.of();
    }

    @Override
    protected List<Remedy> unlocking(Patient patient) {
        return List.of(Remedy.sql(
                "See which sessions are open, and have the one that holds the lock finish. KILL with its id would roll its work back.",
                ADMINISTRATOR,
                "SELECT trx_mysql_thread_id, trx_started, trx_query FROM information_schema.innodb_trx ORDER BY trx_started",
                "SHOW FULL PROCESSLIST"));
    }

    /** Names have no escapes here. */
    @Override
    protected String quote(String name) {
        return names.quote(name);
    }

    @Override
    protected String literal(String text) {
        return Syntax.literal(text);
    }

    private static String about(Patient patient) {
        return " WHERE table_schema = " + Syntax.hexLiteral(patient.table().schema()) + " AND table_name = "
                + Syntax.hexLiteral(patient.table().table());
    }
}
