package dev.bulkhead.camel;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.hook.LoggingListener;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.util.FileUtil;

/** A job file, as the start or the end of a route. */
final class BulkheadEndpoint extends DefaultEndpoint {

    /** Something that reads the job file. */
    interface Reading {
        Job from(Path file) throws IOException;
    }

    private final EndpointOptions options;

    /** Routes that write through one endpoint share its connections and take turns at its tables. */
    private final SharedIntake intake = new SharedIntake(this);

    BulkheadEndpoint(String uri, BulkheadComponent component, EndpointOptions options) {
        super(uri, component);
        this.options = options;
    }

    EndpointOptions options() {
        return options;
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        options.requireOnly(EndpointOptions.OF_CONSUMER, "from");
        return new BulkheadConsumer(this, processor);
    }

    @Override
    public Producer createProducer() {
        options.requireOnly(EndpointOptions.OF_PRODUCER, "to");
        return new BulkheadProducer(this, intake);
    }

    /** Throws an {@link IllegalArgumentException} that lists the file's mistakes. */
    Job read(Reading reading) throws IOException {
        try {
            return options.file().startsWith("classpath:")
                    ? readResource(reading)
                    : reading.from(Path.of(options.file()));
        } catch (InvalidJobException invalid) {
            throw new IllegalArgumentException(options.file() + " cannot be used:\n" + invalid.getMessage());
        }
    }

    /** Logs what the file says in vain. */
    Job load(Path file, List<String> settings, Connectors connectors) {
        Warnings log = new LoggingListener(options.file());
        return JobFile.load(file, settings, System.getenv(), connectors, idle -> log.warn(idle.toString()));
    }

    private Job readResource(Reading reading) throws IOException {
        Path folder = Files.createTempDirectory("bulkhead");
        try (InputStream in = ResourceHelper.resolveMandatoryResourceAsInputStream(getCamelContext(), options.file())) {
            Path copy = folder.resolve(options.file().replaceFirst(".*[:/]", ""));
            Files.copy(in, copy);
            return reading.from(copy);
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }
}
