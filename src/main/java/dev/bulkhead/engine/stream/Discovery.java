package dev.bulkhead.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.feed.Farewell;
import dev.bulkhead.engine.stream.feed.Refusals;
import dev.bulkhead.engine.stream.feed.Survey;
import dev.bulkhead.engine.stream.feed.Surveys;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps a streaming job's tables in step with the source's. */
final class Discovery {
    private final Setup setup;
    private final Roster roster;
    private final Newcomers newcomers;
    private final Surveys surveys;
    private final Refusals refusals;
    private final Dealer dealer;
    private Survey last;
    private volatile boolean leaving;

    Discovery(Setup setup, Roster roster, Newcomers newcomers, Dealer dealer, Surveys surveys, Survey first) {
        this.surveys = surveys;
        this.refusals = new Refusals(setup.place().judge());
        this.dealer = dealer;
        this.setup = setup;
        this.roster = roster;
        this.newcomers = newcomers;
        this.last = first;
    }

    /** Takes in the tables that the try has started with. */
    synchronized void begin() throws Fault.Shared {
        apply(last, newcomers::resuming);
        // The log has not learnt to know such a table, and passes over its changes even if it gets its name back.
        for (TableStream table : roster.present()) {
            if (last.coverage().get(table.path()) instanceof ChangeLog.Coverage.Refused refusal
                    && Refusals.findsMissing(refusal.reason())) {
                table.outdate(table.queue(), "it left the source while the job was starting");
            }
        }
    }

    /** Takes in the source's tables as they are now. */
    void lookAgain() throws Fault.Shared {
        surveys.refresh();
        takeIn();
    }

    /** The regular look. In a cluster, what it finds comes as news. */
    void keepUp() throws Fault.Shared {
        surveys.prompt();
        takeIn();
    }

    void takeNews() throws Fault.Shared {
        if (surveys.hasNews()) {
            takeIn();
        }
    }

    private synchronized void takeIn() throws Fault.Shared {
        do {
            last = surveys.next(
                    last, () -> Farewell.await(setup, () -> dealer.last().position()));
            apply(last, newcomers::joining);
        } while (surveys.hasNews());
    }

    /** All of the job's tables, whichever worker has them, as of the last look. */
    synchronized List<Draft.Entry> tables() {
        return surveys.ofJob(last);
    }

    /** Whether a table that has left the source still gets its last changes. */
    boolean isLeaving() {
        return leaving;
    }

    private void apply(Survey survey, Function<Draft.Entry, TableStream> maker) throws Fault.Shared {
        Set<TablePath> listed = survey.paths();
        Set<TablePath> failed =
                survey.draft().ruledOut().stream().map(TableFailure::table).collect(Collectors.toSet());
        Map<TablePath, TableStream> tables = new HashMap<>();
        for (TableStream table : roster.present()) {
            if (!listed.contains(table.path()) && !letGo(table, failed.contains(table.path()))) {
                tables.put(table.path(), table);
            }
        }
        leaving = !tables.isEmpty();
        // A new table may be one that is still leaving, under another name.
        List<Draft.Entry> entries = survey.draft().tables().stream()
                .filter(entry -> !leaving || roster.find(entry.path()).isPresent())
                .toList();
        entries.forEach(
                entry -> tables.put(entry.path(), roster.recall(entry.path()).orElseGet(() -> maker.apply(entry))));
        seat(tables, survey.draft().ruledOut());
        boolean newlyRefused = entries.stream()
                .anyMatch(entry -> survey.mark(entry.path()).isEmpty()
                        && requireNonNull(tables.get(entry.path())).state() != TableState.QUARANTINED);
        Set<TablePath> remaining = newlyRefused ? setup.atSource() : listed;
        for (Draft.Entry entry : entries) {
            TableStream table = requireNonNull(tables.get(entry.path()));
            if (survey.coverage().get(entry.path()) instanceof ChangeLog.Coverage.Refused refusal) {
                if (remaining.contains(entry.path())
                        && refusals.judge(entry.path(), refusal.reason()) instanceof Fault.OfTable own) {
                    table.bar(own.failure());
                }
            } else {
                refusals.forget(entry.path());
                table.cover(entry, (ChangeLog.Coverage.Logged)
                        requireNonNull(survey.coverage().get(entry.path())));
            }
        }
        List<TableStream> unsettled = tables.values().stream()
                .filter(table ->
                        table.following().isPresent() && table.settling().isOpen())
                .toList();
        if (!unsettled.isEmpty()) {
            Position now = Side.source(setup.place().job()).call(setup.log()::now);
            unsettled.forEach(table -> table.settling().expect(now));
        }
    }

    /** A table that has left the source first gets the changes that it is about to. */
    private boolean letGo(TableStream table, boolean ruledOut) {
        if (!ruledOut && table.queue().isDue() && !table.isHeldUp()) {
            return false;
        }
        if (!ruledOut) {
            setup.place()
                    .listener()
                    .warn(
                            table.path(),
                            "No longer at the source, and so not followed. Its target stays"
                                    + (table.queue().isEmpty() && dealer.lag().isZero()
                                            ? "."
                                            : ", but may lack its last changes."));
        }
        table.retire();
        refusals.forget(table.path());
        setup.observer().changed();
        return true;
    }

    private void seat(Map<TablePath, TableStream> tables, List<TableFailure> ruledOut) {
        Map<TablePath, TableFailure> before =
                roster.ruledOut().stream().collect(Collectors.toMap(TableFailure::table, failure -> failure));
        roster.seat(
                tables,
                ruledOut.stream()
                        .map(failure -> before.getOrDefault(failure.table(), failure))
                        .toList());
        for (TableFailure failure : ruledOut) {
            if (before.remove(failure.table()) == null) {
                setup.observer().failed(failure);
            }
        }
        for (TablePath table : before.keySet()) {
            if (tables.containsKey(table)) {
                setup.observer().healed(table);
            } else {
                setup.observer().changed();
            }
        }
    }
}
