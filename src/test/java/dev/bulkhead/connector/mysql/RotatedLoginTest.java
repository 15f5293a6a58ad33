package dev.bulkhead.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.mysql.log.OpenLog;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Login;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.Unchecked;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Some work needs a second connection, beside one that is older than the password. */
class RotatedLoginTest {

    private final TestDatabase database = MariaDbServer.shared().database();
    private final String user = "turned_" + database.name();
    private final List<String> accounts = List.of(user + "@localhost", user + "@'127.0.0.1'");
    private volatile String password = "";
    private final Address address = () -> new Login(database.url(), user, password, Map.of());

    @BeforeEach
    void createTheUser() {
        accounts.forEach(account -> database.execute("CREATE USER " + account + "; GRANT ALL ON *.* TO " + account));
        rotate("First-1");
    }

    @Test
    void theBinlogIsReadWithTheNewPassword() throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (OpenLog log = new OpenLog(address, database)) {
            rotate("Second-2");
            log.follow(log.whole("t"));
            database.execute("INSERT INTO t VALUES (1)");

            assertThat(log.read()).hasSize(1);
        }
    }

    @Test
    void aStatementCanStillBeCancelled() throws Exception {
        Sessions sessions = Sessions.forReading(address);
        try (Connection connection = sessions.open()) {
            Statement statement = connection.createStatement();
            CompletableFuture<Boolean> waiting = CompletableFuture.supplyAsync(
                    () -> Unchecked.get(() -> statement.execute("DO SLEEP(600)")), task -> new Thread(task).start());
            await().until(() -> !database.rows("SELECT id FROM information_schema.processlist WHERE user = '" + user
                            + "' AND info LIKE 'DO SLEEP%'")
                    .isEmpty());
            rotate("Second-2");

            sessions.cancel(connection);

            await().until(waiting::isDone);
        }
    }

    private void rotate(String next) {
        accounts.forEach(account -> database.execute("ALTER USER " + account + " IDENTIFIED BY '" + next + "'"));
        password = next;
    }
}
