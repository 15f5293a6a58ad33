package dev.bulkhead.model;

import java.util.List;
import java.util.Optional;

/**
 * What is known about a failure apart from its message. A text that is not known is empty.
 *
 * @param atSource whether the cause lies at the source, rather than at the sink
 * @param connector the name of that end's
 * @param object the table that it concerns, as that end names it
 * @param user with whom the job logs in there
 * @param name of the constraint, the publication or the table that was probably meant; or the kind of object in the way
 * @param statement DDL that the target needs, in its own SQL
 * @param prerequisites the types and extensions that the columns need, and the sink may lack
 */
public record Evidence(
        Cause cause,
        boolean atSource,
        String connector,
        Optional<TablePath> object,
        String user,
        List<Field> columns,
        String name,
        String statement,
        List<Prerequisite> prerequisites) {
    public static final Evidence NONE = of(Cause.UNKNOWN);

    /**
     * A column of the object.
     *
     * @param type the one that it needs, in that end's SQL
     * @param lossless whether that type, or the statement, is sure to keep the values that the column has now
     */
    public record Field(String name, String type, boolean lossless) {
        public static Field named(String name) {
            return new Field(name, "", true);
        }
    }

    public static Evidence of(Cause cause) {
        return new Evidence(cause, false, "", Optional.empty(), "", List.of(), "", "", List.of());
    }

    public Evidence because(Cause other) {
        return new Evidence(other, atSource, connector, object, user, columns, name, statement, prerequisites);
    }

    public Evidence at(boolean source) {
        return new Evidence(cause, source, connector, object, user, columns, name, statement, prerequisites);
    }

    public Evidence on(TablePath table) {
        return new Evidence(
                cause, atSource, connector, Optional.of(table), user, columns, name, statement, prerequisites);
    }

    public Evidence in(List<Field> fields) {
        return new Evidence(
                cause, atSource, connector, object, user, List.copyOf(fields), name, statement, prerequisites);
    }

    public Evidence in(String column) {
        return in(List.of(Field.named(column)));
    }

    public Evidence naming(String other) {
        return new Evidence(cause, atSource, connector, object, user, columns, other, statement, prerequisites);
    }

    public Evidence needing(String sql) {
        return new Evidence(cause, atSource, connector, object, user, columns, name, sql, prerequisites);
    }

    public Evidence after(List<Prerequisite> needed) {
        return new Evidence(cause, atSource, connector, object, user, columns, name, statement, List.copyOf(needed));
    }

    public List<String> columnNames() {
        return columns.stream().map(Field::name).toList();
    }
}
