package dev.bulkhead.routing.hook;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.Mishaps;
import dev.bulkhead.routing.context.RouteFiles;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** What a job adds to Camel Main: its route files, its properties, and the components that its routes attach by. */
public final class Additions {

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Job job;

    public Additions(Job job) {
        this.job = job;
    }

    /** Whether the job has any. */
    public static boolean in(Job job) {
        return !job.camel().isEmpty() || RoutedSink.of(job).isPresent();
    }

    /**
     * Has Camel build the job's routes without starting any, and throws an {@link InvalidJobException} if it cannot. It does
     * nothing for a job that adds nothing.
     */
    public static void check(Job job) {
        if (!job.camel().isEmpty()
                || RoutedSink.of(job).flatMap(RoutedSink::uri).isPresent()) {
            new DryRun(job).run();
        }
    }

    /** What only shows when a route starts, such as a port that is taken, is a shared failure. */
    public void start(EmbeddedMain main, BooleanSupplier halted) throws Fault.Shared {
        try {
            addTo(main);
            main.start();
            Optional<RoutedSink> sink = RoutedSink.of(job);
            if (sink.isPresent()) {
                sink.get().attach(job, main.context(), halted);
            }
        } catch (Exception | LinkageError failure) {
            throw Fault.Shared.lasting(
                    "The job's routes did not start: " + describe(failure) + ". Mend that, and run it again.");
        }
    }

    /** A user's route may hang as it stops, which must not keep the job from ending. */
    public static void stop(EmbeddedMain main, Warnings warnings) {
        FutureTask<Void> stopping = new FutureTask<>(main::stop, null);
        Daemon.thread("bulkhead-routes-stop", stopping).start();
        try {
            stopping.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException unclean) {
            warnings.warn("Some of the job's routes did not stop cleanly within " + Judge.spell(PATIENCE) + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void addTo(EmbeddedMain main) {
        job.camel().properties().forEach(main::addOverrideProperty);
        // Log steps take the registry's only logger. The libraries' own stay silent.
        main.bind("bulkheadRoutesLog", LoggerFactory.getLogger("dev.bulkhead.routes"));
        main.afterRoutes(context -> {
            context.getCamelContextExtension()
                    .addLogListener((exchange, log, message) -> job.secrets().redact(message));
            JsonBodies.install(context);
            Hook.install(context);
            RouteFiles.load(job.camel().routes(), context, this::describe);
        });
    }

    /** Camel quotes the value of a property that it cannot set, and a misspelt name does not show that to be secret. */
    String describe(Throwable error) {
        String text = Mishaps.describe(error, job.secrets());
        for (String value : job.camel().properties().values()) {
            text = value.isEmpty() ? text : text.replace("=" + value, "=***").replace("value: " + value, "value: ***");
        }
        return text;
    }
}
