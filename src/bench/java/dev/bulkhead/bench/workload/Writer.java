package dev.bulkhead.bench.workload;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.postgresql.PGConnection;

/**
 * One connection of a {@link Load}. Of ten changes, eight insert, one updates and one deletes. Only a table's first rows
 * are updated and deleted, so an inserted row keeps the transaction that brought it.
 */
final class Writer implements AutoCloseable {

    private final Connection connection;
    private final List<Target> targets = new ArrayList<>();
    private final int firstRows;
    private final SplittableRandom random;

    Writer(Connection connection, List<String> tables, int firstRows, long seed) throws SQLException {
        this.connection = connection;
        this.firstRows = firstRows;
        random = new SplittableRandom(seed);
        connection.unwrap(PGConnection.class).setPrepareThreshold(1);
        for (String table : tables) {
            targets.add(new Target(table));
        }
    }

    void change() throws SQLException {
        Target target = targets.get(random.nextInt(targets.size()));
        int kind = random.nextInt(10);
        if (kind == 0 && target.lowest < firstRows) {
            execute(target.delete, target.lowest++);
        } else if (kind <= 1) {
            execute(target.update, random.nextLong(target.lowest, firstRows + 1L));
        } else {
            execute(target.insert, ++target.highest);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static void execute(PreparedStatement statement, long id) throws SQLException {
        statement.setLong(1, id);
        if (statement.executeUpdate() != 1) {
            throw new IllegalStateException("No row was changed by " + statement);
        }
    }

    private final class Target {
        private final PreparedStatement insert;
        private final PreparedStatement update;
        private final PreparedStatement delete;
        private long lowest = 1;
        private long highest = firstRows;

        Target(String table) throws SQLException {
            insert = connection.prepareStatement("INSERT INTO " + table
                    + " VALUES (?, 1, 9.99, 'added', 'a remark of some thirty letters', true, localtimestamp, 0.25)");
            update = connection.prepareStatement("UPDATE " + table + " SET quantity = quantity + 1 WHERE id = ?");
            delete = connection.prepareStatement("DELETE FROM " + table + " WHERE id = ?");
        }
    }
}
