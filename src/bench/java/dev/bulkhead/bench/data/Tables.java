package dev.bulkhead.bench.data;

import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Tables {@code t1} and so on, each with the ids from 1 to {@code rows}. */
public record Tables(int count, int rows) {

    public List<String> names() {
        return names(number -> true);
    }

    /** Those that a workload breaks. */
    public List<String> everyTenth() {
        return names(number -> number % 10 == 0);
    }

    public List<String> allButEveryTenth() {
        return names(number -> number % 10 != 0);
    }

    public long totalRows() {
        return (long) count * rows;
    }

    /** A new database with these tables. */
    public TestDatabase createOn(TestServer server) throws SQLException {
        TestDatabase database = server.database();
        Dialect dialect = Dialect.of(database.url());
        forEach(database, names(), table -> dialect.create(table) + "; " + dialect.fill(table, 1, rows));
        if (dialect == Dialect.POSTGRES) {
            settle(database);
        }
        return database;
    }

    /** Does now what PostgreSQL would otherwise do during someone's turn. */
    public static void settle(TestDatabase database) {
        database.execute("VACUUM (FREEZE, ANALYZE)");
        database.execute("CHECKPOINT");
    }

    /** Each table gets a transaction of its own, since one for all would run out of locks. */
    public static void forEach(TestDatabase database, List<String> tables, Function<String, String> sql)
            throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (String table : tables) {
                statement.execute(sql.apply(table));
            }
        }
    }

    @Override
    public String toString() {
        return String.format("%,d %s of %,d rows", count, count == 1 ? "table" : "tables", rows);
    }

    private List<String> names(IntPredicate wanted) {
        return IntStream.rangeClosed(1, count)
                .filter(wanted)
                .mapToObj(number -> "t" + number)
                .toList();
    }
}
