package dev.bulkhead.routing.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.engine.run.Share;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.context.Headers;
import dev.bulkhead.routing.table.TableUnit;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;

/** The route files in {@code config/routes}, each by itself and with mocks in the place of their files. */
class ExampleRoutesTest extends CamelTestSupport {

    private static final TablePath ORDERS = new TablePath("public", "orders");

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        camel.getPropertiesComponent().addInitialProperty("camel.shop.folder", "target/unused");
        camel.getPropertiesComponent().addInitialProperty("camel.shop.frozen", "true");
        camel.build();
        Hook.install(camel);
        JsonBodies.install(camel);
        return camel;
    }

    private MockEndpoint load(String file, String writingRoute) throws Exception {
        PluginHelper.getRoutesLoader(context)
                .loadRoutes(PluginHelper.getResourceLoader(context).resolveResource("file:config/routes/" + file));
        AdviceWith.adviceWith(
                context,
                writingRoute,
                false,
                route -> route.weaveByToUri("file:*").replace().to("mock:file"));
        return getMockEndpoint("mock:file");
    }

    private Hook.Entrance step(String name) {
        return Hook.entrances(context, Hook.STEP).stream()
                .filter(entrance -> entrance.hook().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void everyUnitIsNotedAndOnlyOrdersAreFrozen() throws Exception {
        MockEndpoint file = load("steps.yaml", "audit");
        file.expectedBodiesReceived("{\"job\":\"shop\",\"table_path\":\"public.orders\",\"unit\":\"changes\"}");
        TableUnit unit = new TableUnit("shop", ORDERS, TableUnit.Kind.CHANGES);

        step("audit").call(unit::fill);

        file.assertIsSatisfied();
        assertThatThrownBy(() -> step("freeze").call(unit::fill)).hasMessage("the books are being closed");
        assertThat(Stream.of(ORDERS, ORDERS.sibling("customers"))
                        .filter(step("freeze").hook()::concerns))
                .containsExactly(ORDERS);
    }

    @Test
    void theListenerHearsOnlyItsEvents() throws Exception {
        MockEndpoint file = load("listener.yaml", "troubles");
        file.expectedHeaderValuesReceivedInAnyOrder(Headers.EVENT, "table_healed", "job_ended");
        Listeners listeners = new Listeners(
                TestJob.between(TestDatabase.h2(), TestDatabase.h2()).job(),
                new LoggingListener("shop"),
                () -> new Share() {});
        Hook.entrances(context, Hook.EVENT).forEach(listeners::add);

        listeners.tableDone(ORDERS, 3);
        listeners.tableHealed(ORDERS);
        listeners.ended(
                new JobReport("shop", RunKind.STREAM, JobStatus.CANCELED, null, false, List.of(), Duration.ZERO));

        file.assertIsSatisfied();
    }
}
