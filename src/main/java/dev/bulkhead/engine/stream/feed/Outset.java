package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.resume.Tenure;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * A streaming job with both ends connected, its journal claimed and its reader at the position from which it goes on.
 *
 * @param survey of this process's tables
 * @param run the same until the job starts afresh
 * @param reader empty where another worker reads the log
 */
public record Outset(
        Job job,
        ChangeLog log,
        Sink sink,
        Judge judge,
        int workers,
        Journal journal,
        StreamRecords records,
        Survey survey,
        Start start,
        String run,
        Position from,
        Optional<LogReader> reader,
        Feed.Maker feed)
        implements AutoCloseable {
    public enum Start {
        FIRST,
        /** Every target is made equal to its source. */
        AFRESH,
        RESUMED
    }

    /**
     * What the process wants.
     *
     * @param afresh whether it gives up the job's position. Cleared once that is recorded
     * @param stopped whether it no longer wants anything
     */
    public record Wish(Tenure tenure, AtomicBoolean afresh, BooleanSupplier stopped) {}

    /** The same, with a reader at its position. */
    public Outset reading() throws Fault.Shared {
        Optional<LogReader> own = Optional.of(Side.source(job).call(() -> log.read(from)));
        return new Outset(job, log, sink, judge, workers, journal, records, survey, start, run, from, own, feed);
    }

    /** Whether rows of this run are in the sink already. */
    public boolean isUnderWay() {
        return start == Start.RESUMED && !records.bookmarks().isEmpty();
    }

    /** The end of the try, whose reader has found that the log does not go on. */
    public Fault.Shared lose(PositionLostException lost, Wish wish) {
        Fault.Shared fault = Logs.lost(job, lost);
        wish.afresh().set(fault.mayPass());
        try {
            if (wish.tenure().term().isPresent() && fault.mayPass()) {
                Side.sink(job).run(() -> journal.write(Step.INTEND, StreamRecords.losing(lost)));
            }
            return fault;
        } catch (Fault.Shared unwritten) {
            return unwritten;
        }
    }

    @Override
    public void close() {
        reader.ifPresent(LogReader::close);
        log.close();
        sink.close();
    }
}
