package dev.bulkhead.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What it takes to reach a binary log, and what is said when that fails. */
class LogAccessTest {

    private static final String PASSWORD = "it's \"p&ss\"";

    private static List<Refusal> obstacles(TestDatabase database) throws Exception {
        try (OpenLog log = new OpenLog(database)) {
            return log.log().obstacles();
        }
    }

    private static List<String> warnings(TestDatabase database) throws Exception {
        try (OpenLog log = new OpenLog(database)) {
            log.log().obstacles();
            return log.warnings();
        }
    }

    /** Runs the statement in a hint or a warning. */
    private static void mend(TestDatabase database, String advice) {
        database.execute(advice.replaceFirst("^.*Run: ([^;]*).*$", "$1"));
    }

    @Test
    void eachObstacleIsNamedWithTheStatementThatMendsIt() throws Exception {
        try (MariaDbServer server = MariaDbServer.start(
                "binlog-format=MIXED", "binlog-row-image=MINIMAL", "binlog-expire-logs-seconds=600")) {
            TestDatabase database = server.database();
            TestDatabase reader = Fixtures.userWith(database, "SELECT ON DB.*");

            List<Refusal> obstacles = obstacles(reader);
            assertThat(obstacles).hasSize(4);
            assertThat(obstacles.get(0).hint()).contains("RDS", "Aurora", "Cloud SQL");
            obstacles.forEach(obstacle -> mend(database, obstacle.hint()));
            assertThat(obstacles(reader)).isEmpty();

            assertThat(warnings(reader)).singleElement().satisfies(warning -> mend(database, warning));
            assertThat(warnings(reader)).isEmpty();

            database.execute("""
                    CREATE TABLE mysql.rds_configuration (name varchar(100) PRIMARY KEY, value varchar(100));
                    INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', NULL)""");
            assertThat(warnings(database)).singleElement().asString().contains("CALL mysql.rds_set_configuration");
            database.execute("UPDATE mysql.rds_configuration SET value = 24");
            assertThat(warnings(database)).isEmpty();

            server.restart("skip-log-bin", "binlog-format=ROW", "binlog-row-image=FULL");
            assertThat(obstacles(reader).get(0).hint()).contains("log_bin", "RDS", "Aurora", "--enable-bin-log");
            assertThat(obstacles(reader)).hasSize(1);
            assertThat(obstacles(Fixtures.userWith(database, "SELECT ON DB.*")))
                    .extracting(Refusal::hint)
                    .hasSize(3)
                    .anyMatch(hint -> hint.contains("GRANT REPLICATION SLAVE"));
        }
    }

    @Test
    void aReplicaHasToLogWhatItReplicatesAndAFilteredDatabaseIsRefused() throws Exception {
        try (MariaDbServer server =
                MariaDbServer.start("log-slave-updates=OFF", "binlog-ignore-db=quiet", "lower-case-table-names=0")) {
            TestDatabase quiet = server.database("quiet");
            server.database().execute("CREATE DATABASE quiet; CREATE TABLE quiet.t (id int PRIMARY KEY)");
            try (OpenLog log = new OpenLog(quiet)) {
                assertThat(log.log().obstacles()).isEmpty();
                assertThat(log.log().predict(List.of(log.whole("t"))).get(log.path("t")))
                        .hasMessageContaining("leaves out the database quiet");
            }

            quiet.execute(
                    MariaDbServer.isMySql()
                            ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = " + server.port()
                            : "SET GLOBAL read_only = 1, GLOBAL gtid_slave_pos = '9-9-9'");

            assertThat(obstacles(quiet)).singleElement().asString().contains("is a replica");
        }
    }

    private static void assertFollows(TestDatabase database, String url, String user) throws Exception {
        try (OpenLog log = new OpenLog(Address.of(url, user, PASSWORD, Map.of()), database)) {
            assertThat(log.log().obstacles()).isEmpty();
            log.follow(log.whole("t"));
            // MySQL then wants the whole password again, and the reader's link is the first to connect.
            database.execute("FLUSH PRIVILEGES; REPLACE INTO t VALUES (1, RAND())");
            assertThat(log.read()).hasSize(1);
        }
    }

    private static void createUser(TestDatabase database, String name, String login) {
        for (String host : List.of("localhost", "127.0.0.1")) {
            database.execute("CREATE USER %1$s %2$s; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s"
                    .formatted(name + "@'" + host + "'", login.replace("?", Syntax.literal(PASSWORD))));
        }
    }

    @Test
    void theLinkLogsInAsTheDriverDoes() throws Exception {
        try (MariaDbServer server = MariaDbServer.startWithTls()) {
            TestDatabase database = server.database();
            database.execute("CREATE TABLE t (id int PRIMARY KEY, n double)");
            createUser(database, "plain", "IDENTIFIED BY ?");
            createUser(database, "careful", "IDENTIFIED BY ? REQUIRE SSL");
            String named = database.url().replace("127.0.0.1", "localhost");
            String trust = "&serverSslCert=" + server.certificate();

            assertFollows(database, database.url() + "?allowPublicKeyRetrieval=true", "plain");
            assertFollows(database, database.url() + "?sslMode=trust", "careful");
            assertFollows(database, database.url() + "?sslMode=verify-ca" + trust, "careful");
            assertFollows(database, named + "?sslMode=verify-full" + trust, "careful");
        }
    }

    @Test
    @OnMariaDb("ed25519")
    void aLoginThatTheLinkLacksIsNamed() throws Exception {
        TestDatabase database = MariaDbServer.shared().database();
        database.execute("INSTALL SONAME 'auth_ed25519'");
        createUser(database, "curved", "IDENTIFIED VIA ed25519 USING PASSWORD(?)");

        try (OpenLog log = new OpenLog(Address.of(database.url(), "curved", PASSWORD, Map.of()), database)) {
            assertThat(log.log().obstacles())
                    .singleElement()
                    .satisfies(obstacle -> assertThat(obstacle.hint()).contains("mysql_native_password"));
        }
    }

    @Test
    void aSilentLinkIsGivenUpWithinHalfAMinute() throws Exception {
        TestDatabase database = MariaDbServer.shared().database();
        try (TcpProxy network = new TcpProxy(MariaDbServer.shared());
                OpenLog log = OpenLog.following(network.through(database));
                OpenLog.Reading reading = log.startReading()) {
            network.fallSilent();

            Exception failure = reading.ending(Duration.ofSeconds(30));

            assertThat(failure).hasMessageContaining("silent");
            assertThat(Errors.diagnose(failure).scope()).isEqualTo(Scope.TRANSIENT);
        }
    }

    @Test
    void aReaderTakesThePlaceOfTheJobsEarlierOne() throws Exception {
        try (OpenLog log = OpenLog.following(MariaDbServer.shared().database());
                OpenLog.Reading earlier = log.startReading();
                OpenLog.Reading unused = log.startReading()) {
            assertThat(Errors.diagnose(earlier.ending(Duration.ofSeconds(20))).scope())
                    .isIn(Scope.SHARED, Scope.TRANSIENT);
        }
    }
}
