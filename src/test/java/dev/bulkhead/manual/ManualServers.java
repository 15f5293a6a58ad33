package dev.bulkhead.manual;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;

/** The servers behind the manual's hosts. They are not the shared ones, since the examples' users, slots and topics have fixed names. */
final class ManualServers implements AutoCloseable {

    static final String PASSWORD = "s3cret";

    final PostgresServer postgres = PostgresServer.startWithTls();
    final MariaDbServer mariaDb = MariaDbServer.start(new String[0]);
    private final KafkaServer kafka = KafkaServer.start("");
    private boolean hasTopics;

    ManualServers() {
        for (String user : List.of("app", "reader", "loader", "etl", "bulkhead")) {
            postgres.database("postgres").execute("CREATE ROLE " + user + " SUPERUSER LOGIN");
        }
        for (String user : List.of("app", "reader", "loader")) {
            mariaDb.database("mysql").execute("""
                    DROP USER IF EXISTS ''@localhost;
                    CREATE USER %1$s IDENTIFIED VIA mysql_native_password USING PASSWORD('%2$s') OR mysql_native_password USING '';
                    GRANT ALL ON *.* TO %1$s""".formatted(user, PASSWORD));
        }
    }

    KafkaServer kafka() {
        hasTopics = true;
        return kafka;
    }

    /** Removes what one example could leave in the way of the next. */
    void clear() throws Exception {
        TestDatabase system = postgres.database("postgres");
        await().pollDelay(Duration.ZERO)
                .until(() -> system.rows("SELECT 1 FROM pg_replication_slots WHERE active")
                        .isEmpty());
        system.rows("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
        if (hasTopics) {
            Admin admin = kafka.admin();
            admin.deleteTopics(admin.listTopics().names().get()).all().get();
            await().until(() -> admin.listTopics().names().get().isEmpty());
            hasTopics = false;
        }
    }

    @Override
    public void close() {
        kafka.close();
        mariaDb.close();
        postgres.close();
    }
}
