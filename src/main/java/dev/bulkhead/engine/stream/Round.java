package dev.bulkhead.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.engine.resume.Lineup;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.table.Lending;
import dev.bulkhead.engine.table.TableRun;
import dev.bulkhead.engine.table.Tables;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The copies that share one snapshot of the source. It is given up when the last of them has ended. */
final class Round implements Tables.Observer {
    private final Setup setup;
    private final Recopies notes;
    private final Lending lending;
    private final Consumer<TableStream> onCopyEnd;
    private final Consumer<Round> onEnd;
    private final Map<TablePath, Copy> copies = new ConcurrentSkipListMap<>();
    private final AtomicReference<Optional<Source>> snapshot = new AtomicReference<>(Optional.empty());

    Round(
            Setup setup,
            Recopies notes,
            Lending lending,
            List<Copy> copies,
            Consumer<TableStream> onCopyEnd,
            Consumer<Round> onEnd) {
        this.onCopyEnd = onCopyEnd;
        this.setup = setup;
        this.notes = notes;
        this.lending = lending;
        this.onEnd = onEnd;
        copies.forEach(copy -> this.copies.put(copy.table().path(), copy));
    }

    void start() throws Fault.Shared {
        try {
            copies.values().stream().filter(Copy::isAbandoned).forEach(this::end);
            if (!copies.isEmpty()) {
                open();
            }
            if (setup.place().isBroken()) {
                // The try may have closed its rounds just before this one had its snapshot.
                close();
            }
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    private void open() throws Fault.Shared {
        Workplace place = setup.place();
        Side from = Side.source(place.job());
        Source source = from.call(setup.log()::snapshot);
        snapshot.set(Optional.of(source));
        Set<TablePath> listed =
                from.call(source::list).stream().map(Source.Listed::path).collect(Collectors.toSet());
        // Discovery deals with a table that has been dropped just now.
        copies.values().stream()
                .filter(copy -> !listed.contains(copy.table().path()))
                .forEach(this::end);
        List<Copy> all = List.copyOf(copies.values());
        if (all.isEmpty()) {
            return;
        }
        int workers = place.scheduler().size();
        List<SourceTable> described = from.call(
                () -> source.describe(all.stream().map(Copy::selection).toList(), workers));
        Lineup lineup = Side.sink(place.job()).call(() -> lineUp(all, described));
        List<PlannedTable> planned =
                lineup.starters().stream().map(Lineup.Starter::table).toList();
        Tables tables = new Tables(
                new Plan(source, setup.sink(), place.judge(), workers, planned, List.of()),
                lineup,
                setup.admissions().forCopies(lineup),
                place,
                lending,
                this);
        tables.all().forEach(run -> copy(run.path()).start(run));
        tables.start();
    }

    private Lineup lineUp(List<Copy> all, List<SourceTable> described) throws Exception {
        List<Destination> destinations = destinations(all);
        setup.sink().inspect(destinations);
        List<Lineup.Starter> starters = new ArrayList<>();
        for (int at = 0; at < all.size(); at++) {
            Copy copy = all.get(at);
            Lineup.Starter starter = notes.starter(copy.table().entry(), destinations.get(at), described.get(at), copy);
            Destination destination = starter.table().destination();
            copy.prepare(
                    !destination.merged()
                            && (destination.replacesRows() || !setup.sink().holds(destination, true)),
                    () -> notes.hasLeftRows(destination.source()));
            starters.add(starter);
        }
        return new Lineup(starters, List.of(), List.of());
    }

    /** An inbox may no longer have all that a target does, so it decides whether that is replaced. */
    private List<Destination> destinations(List<Copy> all) throws Exception {
        Optional<Inbox> inbox = setup.log().inbox();
        if (inbox.isEmpty()) {
            return all.stream().map(Copy::destination).toList();
        }
        setup.sink().inspect(all.stream().map(Copy::ownDestination).toList());
        List<Destination> planned = new ArrayList<>();
        for (Copy copy : all) {
            Destination own = copy.ownDestination();
            inbox.get()
                    .expect(
                            own.source(),
                            copy.table()
                                    .shaper()
                                    .current()
                                    .map(last -> last.structure().atSource()),
                            copy.isOrdered());
            planned.add(inbox.get().plan(own, copy.destination().replacesRows(), target(own)));
        }
        return planned;
    }

    private Inbox.Target target(Destination own) throws Exception {
        if (!setup.sink().holds(own, false)) {
            return Inbox.Target.MISSING;
        }
        return setup.sink().holds(own, true) ? Inbox.Target.FILLED : Inbox.Target.EMPTY;
    }

    @Override
    public void failed(TableFailure failure) {
        Copy copy = copy(failure.table());
        if (!failure.phase().atSource()
                || copy.table().state() == TableState.QUARANTINED
                || setup.atSource().contains(failure.table())) {
            copy.fail(failure);
        }
    }

    @Override
    public void ended(TableRun table) {
        TableStatus status = table.status();
        if (status.state() == TableState.DONE) {
            setup.admissions().copied(table.path(), status.deadLetters());
        }
        end(copy(table.path()));
    }

    private Copy copy(TablePath table) {
        return requireNonNull(copies.get(table));
    }

    private void end(Copy copy) {
        copies.remove(copy.table().path());
        if (copies.isEmpty()) {
            close();
        }
        copy.table().copyEnded();
        onCopyEnd.accept(copy.table());
    }

    void close() {
        snapshot.getAndSet(Optional.empty()).ifPresent(Source::close);
        onEnd.accept(this);
    }
}
