package dev.bulkhead.camel;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Consumption;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.model.Digest;
import dev.bulkhead.state.JobAlreadyRunningException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;

/** Runs a job whose sink is the consumer's route. */
final class BulkheadConsumer extends DefaultConsumer {

    private final BulkheadEndpoint endpoint;
    private Optional<Shift> shift = Optional.empty();

    BulkheadConsumer(BulkheadEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
    }

    /** A mistake in the file, or a second consumer of the same name, keeps the route from starting. */
    @Override
    protected void doStart() throws Exception {
        super.doStart();
        Job job = endpoint.read(this::load);
        try {
            shift = Optional.of(new Shift(job));
        } catch (JobAlreadyRunningException taken) {
            throw new IllegalStateException(
                    job.name() + " is being consumed already, here or in another process. Give each consumer of "
                            + endpoint.options().file() + " a name of its own, with the option consumer",
                    taken);
        }
        shift.get().start();
    }

    @Override
    protected void doStop() throws Exception {
        Optional<Shift> ending = shift;
        shift = Optional.empty();
        if (ending.isPresent()) {
            ending.get().stop();
        }
        super.doStop();
    }

    /** It is a job of its own, with its own slot and state, beside the file's and any other consumer's. */
    private Job load(Path file) {
        EndpointOptions options = endpoint.options();
        JobHome home = JobFile.locate(file, options.settings(), System.getenv());
        String tables =
                options.tables().stream().map(TablePattern::toString).sorted().collect(joining(","));
        String consumer = options.consumer()
                .orElse(
                        tables.isEmpty()
                                ? "camel"
                                : "camel_" + Digest.of(tables).substring(0, 8));
        List<String> settings =
                new ArrayList<>(List.of("multi_table.failure_policy=" + FailurePolicy.CONTINUE_OTHER_TABLES));
        settings.addAll(options.settings());
        settings.add(Overrides.literal("name", home.name() + "_" + consumer));
        settings.add(Overrides.literal(
                "state.dir",
                home.stateDir().resolve("consumers").resolve(consumer).toString()));
        Receiver route = new Receiver(endpoint, getProcessor(), options.batchSize());
        Connectors connectors = Connectors.load().withSink(new CamelConnector(Optional.of(route), options.rowErrors()));
        return Consumption.of(endpoint.load(file, settings, connectors), options.tables(), !options.sets("http.port"));
    }
}
