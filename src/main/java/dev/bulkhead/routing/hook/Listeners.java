package dev.bulkhead.routing.hook;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.engine.event.ForwardingListener;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.run.Share;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.context.Headers;
import dev.bulkhead.routing.context.Mishaps;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Turns what happens in a job into events for its users' listeners, on its way to the log. */
public final class Listeners implements ForwardingListener {

    /** How long a job that has ended waits for its users' listeners. */
    private static final Duration FAREWELL = Duration.ofSeconds(5);

    private record Subscriber(Mailbox mailbox, Duration farewell) {}

    private final Job job;
    private final JobListener next;
    private final Supplier<Share> share;
    private final Novelty warnings = new Novelty();
    private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();

    private volatile Runnable whenStarted = () -> {};

    public Listeners(Job job, JobListener next, Supplier<Share> share) {
        this.share = share;
        this.job = job;
        this.next = next;
    }

    @Override
    public JobListener next() {
        return next;
    }

    static String label(JobEvent.Type type) {
        return type.name().toLowerCase(Locale.ROOT);
    }

    /** Gives the message the event's headers. */
    public static void label(JobEvent event, Message message) {
        message.setHeader(Headers.JOB, event.job());
        message.setHeader(Headers.EVENT, label(event.type()));
        if (event.table() != null) {
            message.setHeader(Headers.TABLE, event.table().toString());
        }
    }

    /** Reads the path of a {@code bulkhead-event} endpoint. */
    static Set<JobEvent.Type> types(String names) {
        List<JobEvent.Type> all = List.of(JobEvent.Type.values());
        Set<JobEvent.Type> chosen = EnumSet.noneOf(JobEvent.Type.class);
        for (String name : names.toLowerCase(Locale.ROOT).replace('-', '_').split(",", -1)) {
            List<JobEvent.Type> named = all.stream()
                    .filter(type -> List.of("all", label(type)).contains(name.strip()))
                    .toList();
            if (named.isEmpty()) {
                throw new IllegalArgumentException("there is no event '" + name + "'; write all, or some of "
                        + all.stream().map(Listeners::label).collect(joining(", ")));
            }
            chosen.addAll(named);
        }
        return chosen;
    }

    /** Runs on the job's thread, once its tables are known. */
    public void whenStarted(Runnable action) {
        whenStarted = action;
    }

    public boolean isEmpty() {
        return subscribers.isEmpty();
    }

    public void add(Consumer<JobEvent> listener) {
        add("A listener", FAREWELL, any -> true, listener::accept);
    }

    public void add(Hook.Entrance route) {
        Set<JobEvent.Type> types = types(route.hook().name());
        add(
                "The listener " + route.hook().label(),
                FAREWELL,
                event -> types.contains(event.type())
                        && (event.table() == null || route.hook().concerns(event.table())),
                event -> route.call(message -> {
                    message.setBody(event);
                    label(event, message);
                }));
    }

    public void add(String name, Duration farewell, Predicate<JobEvent> wanted, Mailbox.Listener listener) {
        Mailbox mailbox =
                new Mailbox(name, wanted, listener, this::warn, error -> Mishaps.describe(error, job.secrets()));
        mailbox.open();
        subscribers.add(new Subscriber(mailbox, farewell));
    }

    void tableStarted(TablePath table) {
        tell(JobEvent.Type.TABLE_STARTED, table, "started", 0, null);
    }

    /** Tells of the job's end, and gives the listeners a moment for what they have not heard yet. */
    public void ended(JobReport report) {
        if (isEmpty()) {
            return;
        }
        String message = Objects.requireNonNullElse(
                report.error(), report.done() + " of " + report.tables().size() + " tables are up to date");
        JobEvent end = new JobEvent(
                JobEvent.Type.JOB_ENDED,
                job.name(),
                Instant.now(),
                null,
                message,
                report.rowsWritten(),
                null,
                report.status());
        subscribers.forEach(one -> one.mailbox().end(end, share.get().tellsEnd()));
        long now = System.nanoTime();
        subscribers.forEach(one -> one.mailbox().close(now + one.farewell().toNanos()));
    }

    @Override
    public void started(int tables, int workers) {
        next.started(tables, workers);
        whenStarted.run();
        if (share.get().tellsStart()) {
            tell(JobEvent.Type.JOB_STARTED, null, "started", 0, null);
        }
    }

    @Override
    public void tableFailed(TableFailure failure) {
        next.tableFailed(failure);
        tell(JobEvent.Type.TABLE_QUARANTINED, failure.table(), failure.message(), 0, failure);
    }

    @Override
    public void tableDone(TablePath table, long rows) {
        next.tableDone(table, rows);
        tell(JobEvent.Type.TABLE_DONE, table, "copied", rows, null);
    }

    @Override
    public void tableHealed(TablePath table) {
        next.tableHealed(table);
        tell(JobEvent.Type.TABLE_HEALED, table, "healed", 0, null);
    }

    @Override
    public void schemaChanged(TablePath table, String description) {
        next.schemaChanged(table, description);
        tell(JobEvent.Type.SCHEMA_CHANGED, table, description, 0, null);
    }

    @Override
    public void warn(String message) {
        next.warn(message);
        tell(JobEvent.Type.WARNING, null, message, 0, null);
    }

    @Override
    public void warn(TablePath table, String message) {
        next.warn(table, message);
        tell(JobEvent.Type.WARNING, table, message, 0, null);
    }

    private void tell(
            JobEvent.Type type, @Nullable TablePath table, String message, long rows, @Nullable TableFailure failure) {
        if (!isEmpty() && (type != JobEvent.Type.WARNING || isNews(table, message))) {
            JobEvent event =
                    new JobEvent(type, job.name(), Instant.now(), table, message, rows, failure, JobStatus.RUNNING);
            subscribers.forEach(one -> one.mailbox().post(event));
        }
    }

    private boolean isNews(@Nullable TablePath table, String warning) {
        return warnings.isNews(table + " " + warning);
    }
}
