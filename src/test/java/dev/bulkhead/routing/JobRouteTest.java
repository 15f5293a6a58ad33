package dev.bulkhead.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.run.Share;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.report.SummaryTableSteps;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobRouteTest extends CamelTestSupport {

    private final List<String> steps = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "none, 1, discover runTables release backOff summarize exportMetrics",
        "discover, 1, discover fail release backOff summarize exportMetrics",
        "runTables, 1, discover runTables fail release backOff summarize exportMetrics",
        "discover, 2, discover fail release backOff discover fail release backOff summarize exportMetrics",
        "backOff, 2, discover runTables release backOff fail summarize exportMetrics"
    })
    void theSummaryIsWrittenHoweverTheJobEnds(String failing, int tries, String expected) throws Exception {
        Beans beans = new Beans(context.getRegistry()::bind);
        for (String name :
                List.of("discover", "runTables", "fail", "release", "backOff", "summarize", "exportMetrics")) {
            beans.step(name, exchange -> {
                steps.add(name);
                if (name.equals(failing)) {
                    throw new OutOfMemoryError();
                }
            });
        }
        beans.condition("hasTry", exchange -> Collections.frequency(steps, "discover") < tries);
        beans.condition("hasLetterTable", exchange -> false);
        beans.condition("hasLetterTopic", exchange -> false);
        beans.step("sweep", exchange -> {});
        SummaryTableSteps.bind(
                beans, TestJob.between(TestDatabase.h2(), TestDatabase.h2()).job(), null, new Share() {}, null);
        PluginHelper.getRoutesLoader(context)
                .loadRoutes(PluginHelper.getResourceLoader(context)
                        .resolveResource("classpath:dev/bulkhead/routes/job.yaml"));

        template.sendBody("direct:job", "shop");

        assertThat(String.join(" ", steps)).isEqualTo(expected);
    }
}
