package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.demo.DemoShop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar's demos. */
class DemoIT {
    @TempDir
    Path folder;

    @Test
    void theDemoShowsItsFailuresAndLeavesNothingBehind() throws Exception {
        String output = new JarProcess(folder, List.of("-Djava.io.tmpdir=" + folder), "demo").expect(0);

        assertThat(output)
                .contains("995 of 1,000 tables copied, 5 failed", "2 tables failed in")
                .contains(DemoShop.BROKEN);
        assertThat(folder.toFile().list()).singleElement().asString().endsWith(".log");
    }

    @Test
    void theFollowingDemoBreaksAndHealsTablesUntilItIsStopped() throws Exception {
        try (JarProcess demo = new JarProcess(folder, List.of("-Djava.io.tmpdir=" + folder), "demo", "--follow")) {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(demo.output()).contains("healed: "));
            demo.terminate();

            assertThat(demo.expect(0))
                    .contains("Console: http://127.0.0.1:", "failed: shop.sales_")
                    .doesNotContain("#token", "fresh copy");
        }
        assertThat(folder.toFile().list()).singleElement().asString().endsWith(".log");
    }
}
