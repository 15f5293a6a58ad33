package dev.bulkhead.camel;

import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.Options;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.UnknownCommitException;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.hook.LoggingListener;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** A job's sink, open for the rows that routes write. It never claims the job's journal, so a run of the job goes on beside it. */
final class Intake implements AutoCloseable {

    private static final Duration PAUSE = Duration.ofMillis(100);

    /** A route's writes never end, so the user's constraints stay unless the file says otherwise. */
    private static final Option<Boolean> LIFT_FOREIGN_KEYS = Option.flag("lift_foreign_keys", false, "");

    private final Job job;
    private final Sink sink;
    private final Warnings warnings;
    private final Judge judge;
    private final TargetNames names;
    private final List<String> key;
    private final Map<TablePath, IntakeTable> tables = new ConcurrentHashMap<>();

    private Intake(Job job, Sink sink, EndpointOptions options, Warnings warnings) {
        this.job = job;
        this.sink = sink;
        this.warnings = warnings;
        this.judge = new Judge(job, sink, sink, Clock.systemUTC());
        this.names = new TargetNames(job.sink(), sink, options.table());
        this.key = options.key();
    }

    static Intake open(Job job, EndpointOptions options) throws WriteException {
        Warnings warnings = new RedactingListener(new LoggingListener(job.name()), job);
        EndSpec end = job.sink().end();
        Options settings = end.options().with(LIFT_FOREIGN_KEYS, end.options().get(LIFT_FOREIGN_KEYS));
        Sink sink = null;
        try {
            sink = end.connector().sink(end.address(), settings, warnings);
            sink.expectChanges();
            if (end.connector() instanceof OutletConnector) {
                // Its journal is in the producer's own folder.
                var unused = sink.journal(job.name(), List.of())
                        .claim(new Journal.Claim(job.name(), OptionalLong.empty(), FailPoints.NONE));
            }
            sink.begin(java.util.UUID.randomUUID().toString(), true);
        } catch (Exception failure) {
            if (sink != null) {
                sink.close();
            }
            throw new WriteException(
                    String.valueOf(Side.sink(job).shared(failure).getMessage()), false);
        }
        if (job.sink().schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA
                || job.sink()
                        .dataSaveMode()
                        .filter(mode -> mode != DataSaveMode.APPEND_DATA)
                        .isPresent()) {
            warnings.warn(
                    "Routes that write through this file only create missing tables and change rows. Its save modes are for its runs.");
        }
        return new Intake(job, sink, options, warnings);
    }

    /** Neighbours that go to one table commit together. Any thread may call it. */
    void write(List<Write> writes) throws WriteException, InterruptedException {
        List<Destination> destinations = new ArrayList<>();
        for (Write write : writes) {
            destinations.add(names.destinationOf(write));
        }
        for (int from = 0, to = 1; from < writes.size(); from = to++) {
            while (to < writes.size() && destinations.get(to).equals(destinations.get(from))) {
                to++;
            }
            write(destinations.get(from), writes.subList(from, to));
        }
    }

    private void write(Destination destination, List<Write> writes) throws WriteException, InterruptedException {
        IntakeTable table =
                tables.computeIfAbsent(destination.target(), any -> new IntakeTable(job, sink, names, key, warnings));
        Deque<Write> left = new ArrayDeque<>(writes);
        String head = "Rows were not written to " + destination.target() + ": ";
        for (Tries tries = new Tries(); !left.isEmpty(); ) {
            try {
                table.write(destination, left);
            } catch (UnknownCommitException doubt) {
                throw new WriteException(
                        "It is unknown whether rows were written to " + destination.target() + ". "
                                + judge.inDoubt(doubt).getMessage(),
                        false);
            } catch (Exception error) {
                Fault fault = judge.judge(destination.target(), Phase.RUNTIME_WRITE, error, tries);
                if (fault instanceof Fault.OfTable own) {
                    throw new WriteException(
                            head + own.getMessage() + ". " + own.failure().hint(),
                            judge.concernsRow(Phase.RUNTIME_WRITE, error));
                } else if (fault instanceof Fault.Shared) {
                    throw new WriteException(head + fault.getMessage(), false);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    @Override
    public void close() {
        try (sink) {
            sink.finish();
        } catch (Exception unfinished) {
            warnings.warn("The sink's foreign keys were not checked at the end. "
                    + Side.sink(job).shared(unfinished).getMessage());
        }
    }
}
