package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.JointWriter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one kind of database adds to {@code SqlSink}. An instance serves one job. Connections handed to it are in a
 * transaction, which the caller commits.
 */
public interface SinkDialect {

    /** The connector's name, as in {@link TableSchema#dialect()}. */
    String name();

    Identifiers identifiers();

    /** The name under which the database would store this one. */
    default TablePath fit(TablePath wanted) {
        return new TablePath(identifiers().fit(wanted.schema()), identifiers().fit(wanted.table()));
    }

    /** Says that every target will get changes. Called before {@link #inspect}. */
    default void expectChanges() {}

    /** The same as {@link Sink#share}. */
    default void share(List<Destination> all) {}

    /** Counts the shared targets as loaded by this process, for the sake of the checks that end a run. May commit. */
    default void noteOthersLoads(Connection connection) throws SQLException {}

    /** Has the session's commits outlast a crash of the server, or warns that they may not. */
    default void makeDurable(Connection connection) throws SQLException {}

    /** Follows each commit of a sink that expects changes, where a commit alone is not yet durable. */
    default void flush(Connection connection) throws SQLException {}

    /** The same as {@link Connector#diagnose}. */
    Diagnosis diagnose(Exception error);

    /** The reason for which a row was refused, to follow the row's name. */
    default String aboutRow(SQLException error) {
        return diagnose(error).message();
    }

    /** Whether a row was refused for what another row holds, by a unique index or the like. */
    default boolean isConflict(SQLException error) {
        return "23505".equals(error.getSQLState());
    }

    /**
     * Looks up what holds the targets' names, in a few queries and without waiting for locks. One thread calls it at a time, perhaps
     * again and while other targets are written.
     */
    Map<TablePath, Occupant> inspect(Connection connection, List<Destination> destinations) throws SQLException;

    /** Describes a table that this run has just created, perhaps in the current transaction. */
    ExistingTable describe(Connection connection, TablePath table) throws SQLException;

    /** Decides how the table would be created. Changes nothing; refuses a column for which there is no type. */
    TableDesign design(TableSchema table, Destination destination);

    /** Readies a change to an existing target. {@code table} is as for {@link Sink#applySchemaChange}. */
    Remodeller remodeller(Alterations ddl, TableSchema table) throws SQLException;

    /** Whether a rollback undoes DDL. */
    default boolean undoesDdl() {
        return false;
    }

    /** Runs DDL for a {@link Remodeller}. */
    default void alter(Connection connection, String sql) throws SQLException {
        Sql.execute(connection, sql);
    }

    /** Whether rows whose types are the same at both ends can be written in this format of the connector's own. */
    default boolean passes(RowFormat format, List<Column> columns, List<String> key, boolean created) {
        return false;
    }

    RowWriter writer(Connection connection, WritePlan plan) throws SQLException;

    default Savepoints savepoints(Connection connection) throws SQLException {
        return Savepoints.standard(connection);
    }

    /** Has deferred constraints checked after each statement, for the rest of the transaction. */
    default void checkAtOnce(Connection connection) throws SQLException {}

    JournalDialect journal();

    /** Whether there is such a table now. Waits for no lock. */
    boolean exists(Connection connection, TablePath table) throws SQLException;

    /** Puts a target back that a crash left aside in the middle of being replaced. May commit. */
    default void mendSwap(Connection connection, TablePath target) throws SQLException {}

    /** Drops the table, if it is there. */
    default void drop(Connection connection, TablePath table) throws SQLException {
        Sql.execute(connection, "DROP TABLE IF EXISTS " + identifiers().quote(table));
    }

    /** The table's columns whose foreign keys refer to the parent. */
    default List<String> referring(Connection connection, TablePath table, TablePath parent) throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        boolean schemas = catalog.supportsSchemasInTableDefinitions();
        List<String> columns = new ArrayList<>();
        try (ResultSet keys = catalog.getImportedKeys(
                schemas ? null : table.schema(), schemas ? table.schema() : null, table.table())) {
            while (keys.next()) {
                if (parent.table().equals(keys.getString("PKTABLE_NAME"))) {
                    columns.add(keys.getString("FKCOLUMN_NAME"));
                }
            }
        }
        return columns;
    }

    /** Adds a foreign key, all of whose names are the sink's. May commit. A failure becomes a warning. */
    void addForeignKey(Connection connection, TablePath table, ForeignKey key) throws SQLException;

    /** Restores the constraints that this run, or one that crashed, has lifted. Called first and last; may commit. */
    default void restoreConstraints(Connection connection) throws SQLException {}

    /** Looks at the inspected targets' constraints again, since another process may have restored some. */
    default void reviewConstraints(Connection connection) throws SQLException {}

    /** The plan has a key only if its columns are the table's primary key. */
    RowEraser eraser(Connection connection, WritePlan plan) throws SQLException;

    /** The format, {@link RowFormat#TEXT} or framed like it, that best shows the target of a table copied in this one. */
    default RowFormat readBack(TableSchema table, RowFormat copied) {
        return RowFormat.TEXT;
    }

    /** Runs what {@link ExistingTable#dictation dictations} have written down, as {@link JointWriter#apply} prescribes. */
    default void applyJointly(Connection connection, List<JointWriter.Share> shares) throws SQLException {
        throw new UnsupportedOperationException("this sink's tables do not share transactions");
    }

    /** Whether values for this column get the same checks in the connector's own format as in {@link RowFormat#TEXT}. */
    default boolean checksAsUsual(TargetColumn column) {
        return false;
    }
}
