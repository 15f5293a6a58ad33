package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Gives a finished table its target's name, in one step as readers see it. */
final class TableSwap {
    private static final int PATIENT_SECONDS = 10;

    private final Connection connection;
    private final String work;
    private final String target;
    private final String aside;

    TableSwap(Connection connection, TablePath work, TablePath target) {
        this.connection = connection;
        this.work = Syntax.NAMES.quote(work);
        this.target = Syntax.NAMES.quote(target);
        this.aside = Syntax.NAMES.quote(target.sibling(Syntax.NAMES.internal("replaced\n" + target)));
    }

    void reveal() throws SQLException {
        Sql.execute(connection, "RENAME TABLE " + work + " TO " + target);
    }

    void replace(Consumer<String> warn) throws SQLException {
        Sql.execute(connection, "DROP TABLE IF EXISTS " + aside);
        Sql.execute(connection, "RENAME TABLE " + target + " TO " + aside + ", " + work + " TO " + target);
        try {
            Sql.execute(connection, "SET lock_wait_timeout = " + PATIENT_SECONDS);
            Sql.execute(connection, "DROP TABLE " + aside);
            // Other tables' foreign keys have followed the old table aside. The new one fetches them from there.
            Sql.execute(connection, "RENAME TABLE " + target + " TO " + aside + ", " + aside + " TO " + target);
        } catch (SQLException failure) {
            warn.accept("The table was replaced, but foreign keys that pointed at it may now point at " + aside + " ("
                    + Errors.message(failure) + "). Copying it again with RECREATE_SCHEMA brings them back.");
        } finally {
            Sql.execute(connection, "SET lock_wait_timeout = 1");
        }
    }
}
