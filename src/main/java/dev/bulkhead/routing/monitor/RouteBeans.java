package dev.bulkhead.routing.monitor;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ManyRoutesContext;
import dev.bulkhead.routing.table.TableRoutes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/**
 * An MBean server of the job's own, with a route for each table under the name that Camel would give it. It is filled when
 * someone asks, so a job that nobody manages pays nothing, and a table that has no route just now can be resumed all the same.
 */
public final class RouteBeans {
    private static final long FRESH_NANOS = Duration.ofMillis(200).toNanos();

    private final MBeanServer server = MBeanServerFactory.newMBeanServer();
    private final Map<TablePath, TableRoute> shown = new ConcurrentSkipListMap<>();
    private final Control control;
    private final TableRoutes routes;
    private long staleFrom = System.nanoTime();

    public RouteBeans(Control control, TableRoutes routes, ManyRoutesContext context) throws JMException {
        this.control = control;
        this.routes = routes;
        server.registerMBean(
                new JobContext(context, () -> List.copyOf(shown.values())), name("context", EmbeddedMain.CONTEXT));
    }

    /** As the tables stand now. */
    public synchronized MBeanServer server() throws JMException {
        if (System.nanoTime() - staleFrom >= 0) {
            Set<TablePath> gone = new HashSet<>(shown.keySet());
            for (TableStatus table : control.report().tables()) {
                if (!gone.remove(table.table())) {
                    TableRoute route = new TableRoute(table, routes.traffic(table.table()), this::give);
                    server.registerMBean(route, name(table.table()));
                    shown.put(table.table(), route);
                }
                Objects.requireNonNull(shown.get(table.table())).update(table);
            }
            for (TablePath table : gone) {
                server.unregisterMBean(name(table));
                shown.remove(table);
            }
            staleFrom = System.nanoTime() + FRESH_NANOS;
        }
        return server;
    }

    private void give(Control.Order order, TablePath table) throws Control.Unable {
        control.order(order, Set.of(table));
        synchronized (this) {
            staleFrom = System.nanoTime();
        }
    }

    private static ObjectName name(TablePath table) throws JMException {
        return name("routes", TableRoutes.routeId(table));
    }

    private static ObjectName name(String type, String id) throws JMException {
        return new ObjectName(
                "org.apache.camel:context=" + EmbeddedMain.CONTEXT + ",type=" + type + ",name=" + ObjectName.quote(id));
    }
}
