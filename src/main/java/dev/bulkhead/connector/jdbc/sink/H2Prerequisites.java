package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.api.ErrorCode;

/** Creates the domains that a table needs. One that is already there is used as it is. */
record H2Prerequisites(SinkContext sink) {
    void create(Connection connection, TableSchema table) throws SQLException {
        for (Prerequisite domain : table.prerequisites()) {
            sink.ddl().ensureSchema(connection, domain.name().schema());
            // No other table may use the domain before it has its checks.
            synchronized (sink.ddl()) {
                if (isNew(connection, domain)) {
                    refine(connection, table, domain);
                }
            }
        }
    }

    private boolean isNew(Connection connection, Prerequisite domain) throws SQLException {
        try {
            sink.ddl().run(connection, domain.create());
            return true;
        } catch (SQLException refused) {
            if (refused.getErrorCode() != ErrorCode.DOMAIN_ALREADY_EXISTS_1) {
                throw refused;
            }
            return false;
        }
    }

    private void refine(Connection connection, TableSchema table, Prerequisite domain) {
        for (String refinement : domain.refinements()) {
            try {
                sink.ddl().run(connection, refinement);
            } catch (SQLException refused) {
                sink.warnings()
                        .warn(
                                table.path(),
                                "Left out: a check or default of domain " + domain.name() + " ("
                                        + Errors.message(refused) + ").");
            }
        }
    }
}
