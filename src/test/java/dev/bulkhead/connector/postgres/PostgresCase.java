package dev.bulkhead.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** An empty PostgreSQL source and sink, and ways to compare them. */
public abstract class PostgresCase {

    private static final String USER_TABLES = """
            SELECT CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || c.oid::regclass FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND relname <> '_bulkhead_journal'
            AND nspname !~ '^(pg_|information_schema)' ORDER BY c.oid::regclass::text""";

    protected final TestDatabase source = PostgresServer.shared().database();
    protected final TestDatabase sink = PostgresServer.shared().database();

    protected TestJob job() {
        return TestJob.between(source, sink);
    }

    /** Creates tables with the columns {@code id}, {@code n} and {@code note}, and ids from 1. */
    public static void fill(TestDatabase database, int rows, String... tables) {
        for (String table : tables) {
            database.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, n int, note text); INSERT INTO " + table
                    + " SELECT g, g % 100, md5(g::text) FROM generate_series(1, " + rows + ") g");
        }
    }

    /** A login without special rights that owns the database. */
    public static TestDatabase ownerOf(TestDatabase database) {
        String role = "owner_" + database.name();
        database.execute("CREATE ROLE " + role + " LOGIN; ALTER DATABASE " + database.name() + " OWNER TO " + role
                + "; ALTER SCHEMA public OWNER TO " + role);
        return database.as(role);
    }

    /** Locks the table against everyone until the returned session ends. */
    protected static Connection lock(TestDatabase database, String table) throws SQLException {
        Connection session = database.connect();
        session.setAutoCommit(false);
        Sql.execute(session, "LOCK " + table);
        return session;
    }

    protected static List<String> tables(TestDatabase database) {
        return database.rows(USER_TABLES).stream()
                .map(table -> table.replaceFirst("^ONLY ", ""))
                .toList();
    }

    protected void awaitArrival(String... tables) {
        await().atMost(Duration.ofSeconds(30)).until(() -> tables(sink).containsAll(List.of(tables)));
    }

    /** The sink has the source's tables and no others, with the same rows. */
    protected void assertMirrored() {
        assertThat(tables(sink)).isNotEmpty().isEqualTo(tables(source));
        source.rows(USER_TABLES).forEach(this::assertSameRows);
    }

    protected void assertSameRows(String table) {
        assertSame("SELECT count(*), sum(hashtextextended(ROW(whole.*)::text, 0)) FROM " + table + " whole");
    }

    protected void assertSame(String query) {
        assertThat(sink.rows(query)).as(query).isNotEmpty().isEqualTo(source.rows(query));
    }
}
