package dev.bulkhead.camel;

import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Someone's own Camel application, which knows of Bulkhead only by the classpath. */
abstract class CamelCase {

    private final List<CamelContext> started = new ArrayList<>();

    @TempDir
    Path folder;

    CamelContext start(LambdaRouteBuilder routes) throws Exception {
        CamelContext camel = new DefaultCamelContext();
        started.add(camel);
        RouteBuilder.addRoutes(camel, routes);
        camel.start();
        return camel;
    }

    @AfterEach
    void stopCamel() {
        started.forEach(CamelContext::stop);
    }

    /** The URI of a streaming job without a sink. */
    String source(TestDatabase database, String more) throws IOException {
        return "bulkhead:"
                + Files.writeString(folder.resolve("job_" + database.name() + ".yaml"), """
                mode: streaming
                source: {url: '%s', user: %s, discovery_interval: 200ms}
                state.dir: %s
                sink.flush.interval: 10ms
                checkpoint.interval: 100ms
                multi_table.heal_interval: 200ms
                %s
                """.formatted(
                                database.url(), database.user(), folder.resolve("state"), more));
    }

    /** The URI of a job without a source. */
    String sink(TestDatabase database, String more) throws IOException {
        return "bulkhead:"
                + Files.writeString(
                        folder.resolve("into " + database.name() + ".yaml"),
                        "sink: {url: '%s', user: %s}\n%s".formatted(database.url(), database.user(), more));
    }

    static void until(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(25))
                .ignoreException(IllegalStateException.class)
                .untilAsserted(assertion);
    }
}
