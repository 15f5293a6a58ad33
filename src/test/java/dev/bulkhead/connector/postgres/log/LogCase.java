package dev.bulkhead.connector.postgres.log;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A database, its owner who may replicate but is no superuser, and that user's view of its log. */
abstract class LogCase {
    final TestDatabase admin = PostgresServer.shared().database();
    final TestDatabase source = replicator(admin);
    final String name = "bulkhead_" + source.name();
    final LogTap tap = new LogTap(source);

    static TestDatabase replicator(TestDatabase database) {
        TestDatabase owner = PostgresCase.ownerOf(database);
        database.execute("ALTER ROLE " + owner.user() + " REPLICATION");
        return owner;
    }

    /** A transaction that has run the statements, and stays open. */
    static Connection open(TestDatabase database, String statements) throws SQLException {
        Connection session = database.connect();
        session.setAutoCommit(false);
        Sql.execute(session, statements);
        return session;
    }

    static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(30));
    }

    /** The tables whose changes the publication has. */
    List<String> published() {
        return source.rows("SELECT tablename FROM pg_publication_tables ORDER BY 1");
    }

    int version() {
        return Integer.parseInt(source.value("SHOW server_version_num")) / 10_000;
    }

    @AfterEach
    void closeTap() {
        tap.close();
    }
}
