package dev.bulkhead.routing.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.RouteCase;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.ManyRoutesContext;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Consumer;
import org.apache.camel.support.service.ServiceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableRouteTest extends RouteCase {

    private static final Outcome COPIED = new Outcome() {
        @Override
        public long rows() {
            return 10;
        }
    };

    private final Deque<Fault> script = new ConcurrentLinkedDeque<>();
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Runnable> lent = new LinkedBlockingQueue<>();
    private final TableRoutes routes = new TableRoutes(() -> (ManyRoutesContext) context, sharedFailures::add);
    private final TablePath orders = table("orders");

    @Override
    protected String routeFile() {
        return "table.yaml";
    }

    @Override
    protected void bind(Beans beans) {
        TableSteps.bind(beans, lent::add);
    }

    private final class Scripted implements Work {
        private final TablePath path;

        Scripted(TablePath path) {
            this.path = path;
        }

        @Override
        public TablePath path() {
            return path;
        }

        @Override
        public Outcome perform() {
            events.add("copy " + path.table());
            Fault fault = script.pollFirst();
            if (fault != null) {
                throw fault;
            }
            return COPIED;
        }

        @Override
        public void advance(Outcome outcome) {
            events.add("advance " + outcome.rows());
        }

        @Override
        public boolean quarantine(TableFailure failure) {
            return events.add("quarantine " + failure.message());
        }
    }

    private static TablePath table(String name) {
        return new TablePath("public", name);
    }

    private Fault ownFault() {
        return new Fault.OfTable(new TableFailure(
                orders, Phase.RUNTIME_WRITE, "test", "Refusal", "refused", Instant.EPOCH, null, "Mend it.", false));
    }

    private AtomicBoolean send(TablePath table) {
        AtomicBoolean through = new AtomicBoolean();
        routes.send(new Scripted(table), () -> through.set(true));
        return through;
    }

    private void lendAWorker() throws InterruptedException {
        lent.poll(10, TimeUnit.SECONDS).run();
    }

    @Test
    void aTableHasARouteOfItsOwnUntilItIsRetired() {
        assertThat(send(orders)).isTrue();
        assertThat(events).containsExactly("copy orders", "advance 10");
        assertThat(meters.get("bulkhead.rows.committed").counter().count()).isEqualTo(10);
        assertThat(context.getRoute("table-public.orders")).isNotNull();
        routes.retire(orders);
        assertThat(context.getRoute("table-public.orders")).isNull();
        assertThat(context.getEndpoints())
                .noneMatch(endpoint -> endpoint.getEndpointUri().contains("table-"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{{env:HOME}}", "${body}", "a?b=c&d", "#bean:copy", "%7B"})
    void aNameIsNeverTakenForAnExpression(String name) {
        assertThat(send(table(name))).isTrue();
        assertThat(send(table("{"))).isTrue();
        assertThat(events).containsExactly("copy " + name, "advance 10", "copy {", "advance 10");
        assertThat(context.getRoutes().stream().filter(route -> route.getId().startsWith("table-")))
                .hasSize(2);
    }

    @Test
    void aTransientFaultFreesTheWorkerAndLeavesTheBreakerClosed() throws InterruptedException {
        script.addAll(List.of(new Fault.Transient("deadlock"), new Fault.Transient("locked")));
        AtomicBoolean through = send(orders);
        lendAWorker();
        assertThat(through).isFalse();
        lendAWorker();
        assertThat(through).isTrue();
        assertThat(events).containsExactly("copy orders", "copy orders", "copy orders", "advance 10");
    }

    @Test
    void aRedeliveryThatOutlastsItsTryDoesNotFailTheNextOne() throws InterruptedException {
        script.add(new Fault.Transient("locked"));
        AtomicBoolean through = send(orders);
        routes.retire(orders);
        send(orders);

        lendAWorker();

        assertThat(through).isTrue();
        assertThat(events).containsOnlyOnce("advance 10");
        assertThat(sharedFailures).isEmpty();
    }

    @Test
    void aTablesOwnFaultOpensItsBreakerAndNoOther() {
        script.add(ownFault());
        assertThat(List.of(send(orders), send(orders), send(table("other")))).allMatch(AtomicBoolean::get);
        assertThat(events).containsExactly("copy orders", "quarantine refused", "copy other", "advance 10");
        assertThat(meters.get("bulkhead.units.rejected").counter().count()).isEqualTo(1);
        assertThat(sharedFailures).isEmpty();
    }

    @Test
    void aProbeThatFailsOpensTheBreakerAgainAndOneThatSucceedsClosesIt() {
        script.addAll(List.of(ownFault(), ownFault()));
        send(orders);
        routes.probe(orders);
        send(orders);
        send(orders);
        assertThat(events).containsExactly("copy orders", "quarantine refused", "copy orders", "quarantine refused");
        events.clear();
        routes.probe(orders);
        send(orders);
        send(orders);
        assertThat(events).containsExactly("copy orders", "advance 10", "copy orders", "advance 10");
    }

    @Test
    void aRetiredRouteComesBackWithItsBreakerClosed() {
        script.add(ownFault());
        send(orders);
        routes.retire(orders);
        send(orders);

        assertThat(events).containsExactly("copy orders", "quarantine refused", "copy orders", "advance 10");
    }

    @Test
    void aRouteThatWasNeverRetiredStopsWithTheContext() {
        send(orders);
        Consumer consumer = context.getRoute("table-public.orders").getConsumer();
        assertThat(ServiceHelper.isStarted(consumer)).isTrue();

        context.stop();

        assertThat(ServiceHelper.isStopped(consumer)).isTrue();
    }

    @Test
    void theCauseSurvivesRedelivery() throws InterruptedException {
        script.addAll(List.of(new Fault.Transient("locked"), ownFault()));
        AtomicBoolean through = send(orders);
        lendAWorker();
        assertThat(through).isTrue();
        assertThat(events).endsWith("quarantine refused");
    }

    @Test
    void aSharedFaultGoesToTheJobAndBlamesNoTable() {
        script.add(Fault.Shared.lasting("the sink is gone"));
        send(orders);
        send(orders);
        assertThat(sharedFailures).extracting(Throwable::getMessage).containsExactly("the sink is gone");
        assertThat(events).containsExactly("copy orders", "copy orders", "advance 10");
    }
}
