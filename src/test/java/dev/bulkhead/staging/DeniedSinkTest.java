package dev.bulkhead.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestFiles;
import dev.bulkhead.testing.TestJob;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code check} says where the server denies writes. A folder's permissions would not hold a test that runs as root. */
class DeniedSinkTest {
    private final TestDatabase source = PostgresServer.shared().database();
    private final TestFiles bucket = TestFiles.onS3();

    private Prediction check(String type, String writable) throws Exception {
        TestJob job = bucket.sinkOf(TestJob.between(source, source)).typed("sink", type);
        S3Server.shared()
                .settingsThatWriteOnly(bucket.location() + "/" + writable)
                .forEach((key, value) -> job.text("sink." + key, value));
        return job.check();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "iceberg"})
    void aDeniedLogbookFailsTheJobAndADeniedFolderItsTable(String type) throws Exception {
        source.execute("CREATE TABLE orders (id int)");

        assertThat(check(type, "public*").error()).contains("403 AccessDenied", bucket.location() + "/_bulkhead");

        Prediction denied = check(type, "_bulkhead/*");
        assertThat(denied.error()).isNull();
        assertThat(denied.failures()).singleElement().satisfies(failure -> {
            assertThat(failure.message()).contains("403 AccessDenied", bucket.location() + "/public", "orders");
            assertThat(failure.hint()).contains("policy");
        });

        Prediction allowed = check(type, "*");
        assertThat(allowed.error()).isNull();
        assertThat(allowed.failures()).isEmpty();
        assertThat(bucket.store().list("")).isEmpty();
    }
}
