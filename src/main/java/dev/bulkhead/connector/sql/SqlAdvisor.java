package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Printable;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Advisor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The remedies that SQL databases share. Each kind supplies its statements, and gives none where it cannot be sure of them. */
public abstract class SqlAdvisor implements Advisor {
    protected static final String OWNER = "the table's owner";
    protected static final String ADMINISTRATOR = "an administrator";
    private static final String RENAMED = "_old";

    protected final Identifiers names;

    protected SqlAdvisor(Identifiers names) {
        this.names = names;
    }

    /** The job's user, as a {@code GRANT} names it. */
    protected abstract Optional<String> grantee(Patient patient) throws SQLException;

    protected abstract List<Remedy> grants(Patient patient, String grantee) throws SQLException;

    /** The clause of {@code ALTER TABLE} that changes the column's type, and nothing else. */
    protected abstract Optional<String> retyping(Patient patient, Evidence.Field column) throws SQLException;

    /** The same for letting it be NULL. */
    protected abstract Optional<String> allowingNull(Patient patient, String column) throws SQLException;

    /** The column that refused a NULL, if the error has not named it. */
    protected abstract Optional<String> requiredColumn(Patient patient) throws SQLException;

    /** The statement that removes the violated constraint. */
    protected abstract Optional<String> dropping(Patient patient) throws SQLException;

    /** The statement that gives what holds the target's name this other one. */
    protected abstract Optional<String> renaming(Patient patient, String name);

    /** The statements that keep the target's triggers from firing. */
    protected abstract List<String> silencing(Patient patient) throws SQLException;

    /** How to find, and to end, the sessions that are in the way. */
    protected abstract List<Remedy> unlocking(Patient patient);

    /** The statements that make those of the evidence's prerequisites that the sink lacks; without a catalog, all. */
    protected List<String> creations(Patient patient) throws SQLException {
        return List.of();
    }

    private String doubtOfTypes(Patient patient) throws SQLException {
        return patient.catalog().isEmpty() && !creations(patient).isEmpty() ? " Skip what the sink has already." : "";
    }

    /** For the causes that only this kind of database has. */
    protected List<Remedy> own(Patient patient) throws SQLException {
        return List.of();
    }

    @Override
    public final List<Remedy> remedies(TableFailure failure, Optional<Connection> catalog) throws SQLException {
        Evidence evidence = failure.evidence();
        Patient patient = new Patient(evidence.object().orElseThrow(), evidence, failure.message(), catalog);
        return switch (evidence.cause()) {
            case NO_PRIVILEGE, NO_CREATE_PRIVILEGE -> {
                Optional<String> grantee = grantee(patient);
                yield grantee.isPresent() ? grants(patient, grantee.get()) : List.of();
            }
            case MISSING_COLUMN -> additions(patient);
            case NARROW_COLUMN -> widenings(patient);
            case REQUIRED_COLUMN, NULL_VALUE -> relaxations(patient);
            case CHECK, DUPLICATE, FOREIGN_KEY ->
                List.of(dropping(patient)
                        .map(sql -> Remedy.sql("Drop the constraint, if the source's rows are right.", OWNER, sql))
                        .orElse(
                                Remedy.advice(
                                        "Drop the constraint that the message names at the sink, if the source's rows are right."))
                        .losing("the target no longer enforces that rule, for any writer"));
            case NAME_TAKEN ->
                renaming(patient, names.fit(patient.table().table() + RENAMED)).stream()
                        .map(sql -> Remedy.sql("Rename what is in the way.", "its owner", sql)
                                .losing("whoever uses that name gets the copied table instead"))
                        .toList();
            case SCHEMA_CHANGE -> change(evidence);
            case TRIGGER, INTERRUPTED -> triggers(patient);
            case LOCKED -> unlocking(patient);
            case STALLED ->
                Stream.concat(triggers(patient).stream(), unlocking(patient).stream())
                        .toList();
            default -> own(patient);
        };
    }

    private List<Remedy> additions(Patient patient) throws SQLException {
        List<Evidence.Field> columns = patient.evidence().columns();
        List<Remedy> remedies = new ArrayList<>();
        if (!columns.isEmpty()
                && columns.stream().noneMatch(column -> column.type().isEmpty())) {
            remedies.add(Remedy.sql(
                    "Add the columns. The target's rows have NULL there until they are copied again."
                            + doubtOfTypes(patient),
                    OWNER,
                    Stream.concat(
                                    creations(patient).stream(),
                                    columns.stream()
                                            .map(column -> alter(patient) + "ADD COLUMN " + quote(column.name()) + " "
                                                    + column.type()))
                            .toList()));
        }
        if (columns.size() == 1 && !patient.evidence().name().isEmpty()) {
            remedies.add(Remedy.sql(
                            "The target has one column that the source lacks. If it is the same one, give it the source's name.",
                            OWNER,
                            alter(patient) + "RENAME COLUMN "
                                    + quote(patient.evidence().name()) + " TO "
                                    + quote(columns.get(0).name()))
                    .losing("the source's values overwrite that column's"));
        }
        return remedies;
    }

    private List<Remedy> widenings(Patient patient) throws SQLException {
        List<Remedy> remedies = new ArrayList<>();
        List<String> types = creations(patient);
        String doubt = doubtOfTypes(patient);
        for (Evidence.Field column : patient.evidence().columns()) {
            retyping(patient, column)
                    .map(clause -> Remedy.sql(
                            "Give the column the type that holds the source's values. That may lock and rewrite the target."
                                    + doubt,
                            OWNER,
                            Stream.concat(types.stream(), Stream.of(alter(patient) + clause))
                                    .toList()))
                    .map(remedy -> column.lossless()
                            ? remedy
                            : remedy.losing("the values that the column has now may be rounded, cut or refused"))
                    .ifPresent(remedies::add);
        }
        return remedies;
    }

    private List<Remedy> relaxations(Patient patient) throws SQLException {
        List<String> columns = patient.evidence().columnNames();
        List<String> statements = new ArrayList<>();
        for (String column :
                columns.isEmpty() ? requiredColumn(patient).stream().toList() : columns) {
            allowingNull(patient, column).ifPresent(clause -> statements.add(alter(patient) + clause));
        }
        return statements.isEmpty()
                ? List.of()
                : List.of(Remedy.sql("Allow NULL in the column.", OWNER, statements)
                        .losing("the target no longer requires a value there, of any writer"));
    }

    /** A statement is marked unless the change is known to keep every value. */
    private static List<Remedy> change(Evidence evidence) {
        if (evidence.statement().isEmpty()) {
            return List.of();
        }
        Remedy remedy = Remedy.sql("Make the change yourself.", OWNER, evidence.statement());
        boolean safe =
                !evidence.columns().isEmpty() && evidence.columns().stream().allMatch(Evidence.Field::lossless);
        return List.of(
                safe ? remedy : remedy.losing("the target loses whatever the source's change dropped or narrowed"));
    }

    private List<Remedy> triggers(Patient patient) throws SQLException {
        List<String> statements = patient.evidence().atSource() ? List.of() : silencing(patient);
        return statements.isEmpty()
                ? List.of()
                : List.of(Remedy.sql("Keep the target's triggers from firing.", OWNER, statements)
                        .losing("what they check or record is left undone, for any writer"));
    }

    protected final String alter(Patient patient) {
        return "ALTER TABLE " + quote(patient.table()) + " ";
    }

    protected final String quote(TablePath path) {
        return (path.schema().isEmpty() ? "" : quote(path.schema()) + ".") + quote(path.table());
    }

    /** In a form that survives being printed. */
    protected String quote(String name) {
        return escaped(names.quote(name));
    }

    protected String literal(String text) {
        return escaped("'" + text.replace("'", "''") + "'");
    }

    /** The standard's Unicode escapes, for characters that a terminal must not get. */
    private static String escaped(String quoted) {
        if (Printable.of(quoted).equals(quoted)) {
            return quoted;
        }
        StringBuilder spelled = new StringBuilder("U&");
        for (int at = 0; at < quoted.length(); at++) {
            String letter = quoted.substring(at, at + 1);
            boolean plain = !letter.equals("\\") && Printable.of(letter).equals(letter);
            spelled.append(plain ? letter : "\\" + HexFormat.of().toHexDigits(quoted.charAt(at)));
        }
        return spelled.toString();
    }
}
