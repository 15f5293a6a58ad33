package dev.bulkhead.routing.hook;

import dev.bulkhead.job.Job;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;

/** The connector of a sink that sends its rows through Camel. */
public interface RoutedSink {

    /** The endpoint within the job's own Camel, unless the rows go to another application's route. It may hold secrets. */
    Optional<String> uri();

    /**
     * Called once Camel has started, before any row is sent.
     *
     * @param halted whether the job has stopped waiting for rows to be taken
     */
    void attach(Job job, CamelContext context, BooleanSupplier halted) throws Exception;

    static Optional<RoutedSink> of(Job job) {
        return job.sink().end().connector() instanceof RoutedSink routed ? Optional.of(routed) : Optional.empty();
    }
}
