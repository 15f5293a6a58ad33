package dev.bulkhead.routing.hook;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ShippedRoutes;
import dev.bulkhead.routing.table.TableSteps;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Runs the routes that a sink of type {@code camel} needs, for a command that writes rows outside a run. */
public final class SinkRoutes implements AutoCloseable {

    private final Optional<EmbeddedMain> main;
    private final Warnings warnings;

    private SinkRoutes(Optional<EmbeddedMain> main, Warnings warnings) {
        this.main = main;
        this.warnings = warnings;
    }

    /** It does nothing for any other sink. */
    public static SinkRoutes start(Job job, Warnings warnings, BooleanSupplier stopped) throws Fault.Shared {
        if (RoutedSink.of(job).isEmpty()) {
            return new SinkRoutes(Optional.empty(), warnings);
        }
        Additions.check(job);
        EmbeddedMain main = new EmbeddedMain(job, Set.of(ShippedRoutes.TABLE));
        TableSteps.bind(new Beans(main::bind), Runnable::run);
        SinkRoutes routes = new SinkRoutes(Optional.of(main), warnings);
        try {
            new Additions(job).start(main, stopped);
            return routes;
        } catch (Fault.Shared failure) {
            routes.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        main.ifPresent(started -> Additions.stop(started, warnings));
    }
}
