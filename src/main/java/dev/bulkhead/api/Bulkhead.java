package dev.bulkhead.api;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.ServedRun;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.PluginException;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.routing.hook.LoggingListener;
import dev.bulkhead.state.JobAlreadyRunningException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Describes a job to start in this program. Nothing is printed, and the process is left alone.
 *
 * <pre>{@code
 * try (EmbeddedJob job = Bulkhead.job(Path.of("shop.yaml")).onEvent(events::add).start()) {
 *     JobReport report = job.await();
 * }
 * }</pre>
 */
public final class Bulkhead {

    private final Path file;
    private final List<String> settings = new ArrayList<>();
    private final List<Consumer<JobEvent>> listeners = new ArrayList<>();

    private Bulkhead(Path file) {
        this.file = file;
    }

    /** Any file that {@code bulkhead run} takes. It is read at each {@link #start}. */
    public static Bulkhead job(Path file) {
        return new Bulkhead(requireNonNull(file));
    }

    /** Replaces one of the file's values, like {@code --set}. The value is taken as it is, with no reference expanded. */
    public Bulkhead set(String key, String value) {
        if (key.isBlank() || key.contains("=")) {
            throw new IllegalArgumentException(
                    "A key is written like source.password, and its value is the second argument");
        }
        settings.add(Overrides.literal(key, value));
        return this;
    }

    /** The listener gets the events in order, on a thread of its own. If it is slow or fails, the job goes on. */
    public Bulkhead onEvent(Consumer<JobEvent> listener) {
        listeners.add(requireNonNull(listener));
        return this;
    }

    /**
     * Starts the job, or goes on with its unfinished run, and returns without waiting for the databases.
     *
     * @throws IllegalArgumentException if the job has mistakes, all of which the message lists. Nothing has been touched
     * @throws IllegalStateException if the job is running already, here or in another process, or a plugin is broken
     * @throws IOException if its state folder or its HTTP port cannot be used
     */
    public EmbeddedJob start() throws IOException {
        try {
            List<Mistake> idle = new ArrayList<>();
            Job job = JobFile.load(file, settings, System.getenv(), Connectors.load(), idle::add);
            ServedRun run = ServedRun.open(job, Request.RUN, new LoggingListener(job.name()));
            listeners.forEach(run.runner()::onEvent);
            idle.forEach(option -> run.runner().warnings().warn(option.toString()));
            return EmbeddedJob.start(job.name(), run);
        } catch (InvalidJobException invalid) {
            throw new IllegalArgumentException(file + " cannot run:\n" + invalid.getMessage(), invalid);
        } catch (JobAlreadyRunningException | PluginException unable) {
            throw new IllegalStateException(unable.getMessage(), unable);
        }
    }
}
