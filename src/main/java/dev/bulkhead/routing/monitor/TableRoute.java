package dev.bulkhead.routing.monitor;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.Arrears;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.table.TableRoutes;
import dev.bulkhead.routing.table.Traffic;
import java.util.Optional;
import org.apache.camel.ServiceStatus;

/** Shows a table as its route, and passes on to the table what is done to the route. */
final class TableRoute implements TableRouteMBean {
    interface Orders {
        void give(Control.Order order, TablePath table) throws Control.Unable;
    }

    private final Traffic traffic;
    private final Orders orders;
    private volatile TableStatus status;
    private volatile boolean stopped;

    TableRoute(TableStatus status, Traffic traffic, Orders orders) {
        this.status = status;
        this.traffic = traffic;
        this.orders = orders;
    }

    void update(TableStatus latest) {
        status = latest;
    }

    @Override
    public String getState() {
        return switch (status.state()) {
            case PAUSED -> (stopped ? ServiceStatus.Stopped : ServiceStatus.Suspended).name();
            case DONE -> ServiceStatus.Stopped.name();
            default -> ServiceStatus.Started.name();
        };
    }

    @Override
    public String getCamelId() {
        return EmbeddedMain.CONTEXT;
    }

    @Override
    public String getRouteId() {
        return TableRoutes.routeId(status.table());
    }

    @Override
    public long getExchangesCompleted() {
        return traffic.completed();
    }

    @Override
    public long getExchangesFailed() {
        return traffic.failed();
    }

    @Override
    public long getFailuresHandled() {
        return traffic.failed();
    }

    @Override
    public long getExchangesTotal() {
        return traffic.total();
    }

    @Override
    public long getExchangesInflight() {
        return traffic.inflight();
    }

    @Override
    public long getMeanProcessingTime() {
        return traffic.meanMillis();
    }

    @Override
    public void suspend() throws Control.Unable {
        orders.give(Control.Order.PAUSE, status.table());
        stopped = false;
    }

    @Override
    public void stop() throws Control.Unable {
        suspend();
        stopped = true;
    }

    @Override
    public void resume() throws Control.Unable {
        orders.give(Control.Order.RESUME, status.table());
        stopped = false;
    }

    @Override
    public void start() throws Control.Unable {
        resume();
    }

    @Override
    public String getTablePath() {
        return status.table().toString();
    }

    @Override
    public String getTableState() {
        return status.state().name();
    }

    @Override
    public long getRowsWritten() {
        return status.rowsWritten();
    }

    @Override
    public long getDeadLetters() {
        return status.deadLetters();
    }

    @Override
    public long getLagMillis() {
        return status.arrears().map(arrears -> arrears.lag().toMillis()).orElse(0L);
    }

    @Override
    public long getBacklogBytes() {
        return status.arrears().map(Arrears::backlogBytes).orElse(0L);
    }

    @Override
    public String getFailure() {
        return Optional.ofNullable(status.failure()).map(TableFailure::message).orElse("");
    }

    @Override
    public String getHint() {
        return Optional.ofNullable(status.failure()).map(TableFailure::hint).orElse("");
    }

    @Override
    public void retry() throws Control.Unable {
        orders.give(Control.Order.RETRY, status.table());
    }

    @Override
    public void resync() throws Control.Unable {
        orders.give(Control.Order.RESYNC, status.table());
    }
}
