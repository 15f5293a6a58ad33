package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TablePath;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * How one kind of database changes one target. It is asked only for what the target lacks, and runs all DDL through its
 * {@link Alterations}. A {@code held} column is one that {@link #columns} has just given.
 */
public interface Remodeller {
    /** The target's columns now, as the same connector's source would describe them. */
    List<Column> columns() throws SQLException;

    /** The collation that a created column would name. */
    default Optional<String> collation(WantedColumn wanted) {
        return Optional.empty();
    }

    /** The SQL of the default that a created column would get. */
    Optional<String> defaultOf(WantedColumn wanted);

    /** Whether a created column would be NOT NULL. */
    default boolean requires(WantedColumn wanted) {
        return wanted.source().nullability() == Column.Nullability.NOT_NULL;
    }

    default boolean isSameType(TargetColumn one, TargetColumn other) {
        return one.nativeType().equalsIgnoreCase(other.nativeType());
    }

    /** Whether the first type surely holds every value of the second. */
    default boolean includes(TargetColumn wide, TargetColumn narrow) {
        return Inclusion.holds(wide.type(), narrow.type());
    }

    /** Adds the column with NULL in every row, or with its formula if that works. */
    void add(WantedColumn wanted) throws SQLException;

    /** Adds it with the value as its default, if the database thereby gives it to all rows, unchanged. Says whether it did. */
    default boolean addFilled(WantedColumn wanted, String value, boolean required) throws SQLException {
        return false;
    }

    /** Gives all rows the value, which is spelled for the column's kind. */
    void fill(TargetColumn column, String value) throws SQLException;

    /** Gives the column the wanted default or formula. Failing that, it warns and leaves the column with neither. */
    void setGenerator(Column held, WantedColumn wanted) throws SQLException;

    /** Has a column without a generator count, or warns. */
    void addCounter(Column held, WantedColumn wanted, Generator.Counter counter) throws SQLException;

    /** A counter that cannot do with NULL goes. */
    void allowNull(Column held) throws SQLException;

    void forbidNull(Column held) throws SQLException;

    /** The column keeps its place, its nullability, and its default or else the wanted one. */
    void retype(Conversion change) throws SQLException;

    void drop(Column held) throws SQLException;

    void rename(Column held, String name) throws SQLException;

    /** A counter that cannot do without the key goes too. */
    void dropKey() throws SQLException;

    /** {@code columns} are the target's names for the key's. */
    void addKey(Index key, List<String> columns) throws SQLException;

    /** Gives an enum the labels that it lacks, if the sink has it. */
    default void extend(Prerequisite type) throws SQLException {}

    /** Makes that table the target. */
    void renameFrom(TablePath former) throws SQLException;

    /** Rewrites the records of the foreign keys that are lifted. A key for which there is no answer is forgotten. */
    default void amendLiftedKeys(Function<LiftedKey, Optional<LiftedKey>> amendment) throws SQLException {}
}
