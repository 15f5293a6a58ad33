package dev.bulkhead.connector.jdbc.sink;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Prepares inserts that keep the given values, also in a column that is always an identity. */
final class Inserts {
    private static final String OVERRIDING = " OVERRIDING SYSTEM VALUE ";

    private Inserts() {}

    /** @param overriding whether the database takes the standard's clause for this also where it is not needed */
    static PreparedStatement prepare(Connection connection, boolean overriding, String into, String rows)
            throws SQLException {
        if (overriding) {
            return connection.prepareStatement(into + OVERRIDING + rows);
        }
        try {
            return connection.prepareStatement(into + " " + rows);
        } catch (SQLException refused) {
            try {
                return connection.prepareStatement(into + OVERRIDING + rows);
            } catch (SQLException refusedToo) {
                refused.addSuppressed(refusedToo);
                throw refused;
            }
        }
    }
}
