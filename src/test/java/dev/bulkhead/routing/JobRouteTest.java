package dev.bulkhead.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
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
        "none, discover copyTables release summarize exportMetrics",
        "discover, discover fail release summarize exportMetrics",
        "copyTables, discover copyTables fail release summarize exportMetrics"
    })
    void theSummaryIsWrittenHoweverTheJobEnds(String failing, String expected) throws Exception {
        Beans beans = new Beans(context.getRegistry()::bind);
        for (String name : List.of("discover", "copyTables", "fail", "release", "summarize", "exportMetrics")) {
            beans.step(name, exchange -> {
                steps.add(name);
                if (name.equals(failing)) {
                    throw new Fault.Shared("the source is gone");
                }
            });
        }
        beans.step("sweep", exchange -> {});
        SummaryTableSteps.bind(
                beans, TestJob.between(TestDatabase.h2(), TestDatabase.h2()).job(), null, null);
        PluginHelper.getRoutesLoader(context)
                .loadRoutes(PluginHelper.getResourceLoader(context).resolveResource("classpath:routes/job.yaml"));

        template.sendBody("direct:job", "shop");

        assertThat(String.join(" ", steps)).isEqualTo(expected);
    }
}
