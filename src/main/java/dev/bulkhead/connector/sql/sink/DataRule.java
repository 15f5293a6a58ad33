package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;

/** What the data save mode says about one existing target's rows. */
record DataRule(Destination destination, ExistingTable target, boolean keyed, Identifiers names) {

    /** A merged target is never emptied: one table's rows would go before another's had arrived. */
    boolean replacesRows() {
        return is(DataSaveMode.DROP_DATA) && !destination.merged();
    }

    boolean runsCustomSql() {
        return destination.runsCustomSql();
    }

    /** Whether rows that the source no longer has stay in the target without the user having arranged for them. */
    boolean keepsOldRows() {
        return destination.dataSaveMode().isEmpty() || is(DataSaveMode.APPEND_DATA);
    }

    /** Fails if the target's rows forbid loading it; otherwise says whether it has any. */
    boolean admit(Connection connection) throws SQLException {
        requireOwnRows(connection);
        if (!holdsRows(connection)) {
            return false;
        }
        if (destination.past().admitted()) {
            return true;
        }
        if (is(DataSaveMode.ERROR_WHEN_DATA_EXISTS)) {
            throw Refusal.ofTable(
                            "the target " + destination.target()
                                    + " already holds rows, and the save mode is ERROR_WHEN_DATA_EXISTS",
                            "Empty the target, or choose another sink.data_save_mode")
                    .showing(Evidence.of(Cause.HOLDS_ROWS));
        }
        if (!keyed && destination.archive() && is(DataSaveMode.DROP_DATA)) {
            throw Refusal.ofTable(
                    "the target " + destination.target()
                            + " is an archive without a key, so a copy could neither replace nor update its rows",
                    "Move its rows to another table, and the copy will follow");
        }
        if (!keyed && destination.merged() && is(DataSaveMode.DROP_DATA)) {
            throw Refusal.ofTable(
                    "the target " + destination.target()
                            + " merges tables without a key, so its rows can be neither replaced nor updated",
                    "Empty the target yourself, or with CUSTOM_PROCESSING");
        }
        if (!keyed && destination.dataSaveMode().isEmpty()) {
            throw Refusal.ofTable(
                            "the target " + destination.target()
                                    + " already holds rows and there is no key, so copying would double them",
                            "Set sink.data_save_mode: DROP_DATA to replace the rows, or APPEND_DATA to add to them")
                    .showing(Evidence.of(Cause.HOLDS_ROWS));
        }
        return true;
    }

    /** Where rows are replaced only because this run wrote them, fails if others have come or gone since. */
    void requireOwnRows(Connection connection) throws SQLException {
        OptionalLong own = destination.past().ownRows();
        if (own.isPresent()) {
            long present =
                    Long.parseLong(Sql.strings(connection, "SELECT COUNT(*) FROM " + names.quote(destination.target()))
                            .get(0));
            if (present != own.getAsLong() && present > 0) {
                throw Refusal.ofTable(
                        "the rows that an unfinished run wrote to " + destination.target()
                                + " have to be replaced, but it holds others too",
                        "Empty the target, or set sink.data_save_mode: DROP_DATA to replace all its rows");
            }
        }
    }

    void runCustomSql(Connection connection) throws SQLException {
        if (runsCustomSql()) {
            Sql.execute(
                    connection,
                    destination
                            .customSql()
                            .orElseThrow()
                            .replace(Destination.TABLE_PLACEHOLDER, names.quote(destination.target())));
        }
    }

    boolean holdsRows(Connection connection) throws SQLException {
        return holdsRows(connection, target, destination.target(), names);
    }

    static boolean holdsRows(Connection connection, ExistingTable table, TablePath path, Identifiers names)
            throws SQLException {
        try (Statement statement = Sql.plain(connection)) {
            statement.setMaxRows(1);
            try (ResultSet rows = statement.executeQuery(table.firstRowQuery(names.quote(path)))) {
                return rows.next();
            }
        }
    }

    private boolean is(DataSaveMode mode) {
        return destination.dataSaveMode().equals(Optional.of(mode));
    }
}
