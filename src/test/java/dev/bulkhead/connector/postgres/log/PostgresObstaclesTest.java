package dev.bulkhead.connector.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A hosted server is known by its provider's roles, so creating those stands in for one. */
class PostgresObstaclesTest {
    @Test
    void eachMissingSettingAndPrivilegeIsNamedWithWhatMendsItWhereTheServerIsHosted() throws Exception {
        try (PostgresServer server =
                PostgresServer.start("wal_level=minimal", "max_wal_senders=0", "max_replication_slots=0")) {
            TestDatabase admin = server.database();
            admin.execute("CREATE ROLE \"App\" LOGIN");
            TestDatabase source = admin.as("App");
            String grant = "GRANT CREATE ON DATABASE " + source.name() + " TO \"App\"";

            assertNamed(
                    source,
                    "ALTER SYSTEM SET wal_level = logical",
                    "ALTER SYSTEM SET max_wal_senders = 10",
                    "ALTER SYSTEM SET max_replication_slots = 10",
                    "ALTER ROLE \"App\" REPLICATION",
                    grant);
            admin.execute("CREATE ROLE cloudsqlsuperuser");
            assertNamed(
                    source,
                    "flag cloudsql.logical_decoding to on",
                    "flag max_wal_senders",
                    "flag max_replication_slots",
                    "ALTER ROLE \"App\" REPLICATION",
                    grant);
            admin.execute("DROP ROLE cloudsqlsuperuser; CREATE ROLE rds_superuser; CREATE ROLE rds_replication");
            assertNamed(
                    source,
                    "rds.logical_replication to 1 in the parameter group (on Aurora",
                    "max_wal_senders to 10 in the parameter group",
                    "max_replication_slots to 10 in the parameter group",
                    "GRANT rds_replication TO \"App\"",
                    grant);
            admin.execute("GRANT rds_replication TO \"App\"; " + grant);
            assertNamed(source, "rds.logical_replication", "max_wal_senders", "max_replication_slots");

            admin.execute("DROP ROLE rds_superuser, rds_replication; ALTER ROLE \"App\" REPLICATION");
            server.restart("wal_level=logical", "max_wal_senders=1", "max_replication_slots=1");
            assertNamed(source);
            try (LogTap other = new LogTap(admin, "other", "state").start()) {
                assertNamed(source, "max_replication_slots = 11");
                assertThat(other.obstacles()).singleElement().asString().contains("max_wal_senders = 11");
            }
        }
    }

    private static void assertNamed(TestDatabase source, String... remedies) throws Exception {
        try (LogTap tap = new LogTap(source)) {
            assertThat(tap.obstacles())
                    .zipSatisfy(
                            List.of(remedies),
                            (found, remedy) -> assertThat(found).contains(remedy));
        }
    }
}
