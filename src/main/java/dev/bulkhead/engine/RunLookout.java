package dev.bulkhead.engine;

import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.engine.stream.Following;
import dev.bulkhead.engine.watch.Counters;
import dev.bulkhead.engine.watch.Lookout;
import dev.bulkhead.engine.watch.Queues;
import dev.bulkhead.engine.watch.Recent;
import dev.bulkhead.engine.watch.Sample;
import dev.bulkhead.engine.watch.StoreGauge;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.state.CountedStore;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Looks at whichever try is at work, for those who watch the job. Any thread may call it. */
public final class RunLookout implements Lookout {
    private final Supplier<Optional<Try>> atWork;
    private final Supplier<JobReport> report;
    private final StateStore store;
    private final StoreGauge gauge;
    private final Recent recent;
    private final Counters counters = new Counters();

    RunLookout(Supplier<Optional<Try>> atWork, Supplier<JobReport> report, CountedStore store, Clock clock) {
        this.atWork = atWork;
        this.report = report;
        this.store = store;
        this.gauge = new StoreGauge(store);
        this.recent = new Recent(clock);
    }

    /** Takes note of what the workers are doing just now. */
    public void sample(LongSupplier committedRows) {
        Optional<Sample.Log> log = following().map(Following::readerState);
        recent.note(
                place().map(place ->
                        new Sample(place.scheduler().size(), place.attempts().steps(), log)),
                report,
                committedRows);
    }

    @Override
    public Recent recent() {
        return recent;
    }

    public Counters counters() {
        return counters;
    }

    public StoreGauge store() {
        return gauge;
    }

    @Override
    public Queues queues(Optional<TablePath> table) {
        int units = table.isPresent()
                ? 0
                : place().map(place -> place.scheduler().waiting()).orElse(0);
        Queues changes = following().map(following -> following.queues(table)).orElse(Queues.EMPTY);
        return new Queues(units, changes.memoryBytes(), changes.backlogBytes());
    }

    /** How much of its log the source keeps for the job, if it does and the job is connected. */
    public OptionalLong retainedLogBytes() {
        return following().map(Following::retainedLogBytes).orElse(OptionalLong.empty());
    }

    @Override
    public List<DeadLetter> letters(TablePath table, int most) throws IOException {
        return StoredLetter.oldestIn(store, table, most);
    }

    private Optional<Workplace> place() {
        return atWork.get().map(Try::place);
    }

    private Optional<Following> following() {
        return atWork.get()
                .flatMap(current -> current instanceof StreamTry stream ? stream.atWork() : Optional.empty());
    }
}
