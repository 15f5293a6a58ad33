package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.feed.Tracker;
import dev.bulkhead.engine.stream.notes.Holdup;
import dev.bulkhead.engine.stream.notes.OrderNote;
import dev.bulkhead.engine.stream.table.Milestone;
import dev.bulkhead.engine.stream.table.Room;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Moves the job's position on behind what is durable: first the backlogs, then the sink's journal, and only then the source. */
final class Checkpointer {
    private final Setup setup;
    private final Outset outset;
    private final Roster roster;
    private final Dealer dealer;
    private final Tracker tracker;
    private final Pulse pulse;
    private final Map<TableStream, Holdup> holdups = new HashMap<>();
    private final Map<TableStream, Long> witnessed = new HashMap<>();
    private Milestone recorded;
    private volatile boolean advanced;

    Checkpointer(Setup setup, Outset outset, Roster roster, Dealer dealer, Tracker tracker, Pulse pulse) {
        this.tracker = tracker;
        this.pulse = pulse;
        this.setup = setup;
        this.outset = outset;
        this.roster = roster;
        this.dealer = dealer;
        this.recorded = dealer.last();
    }

    /** Whether the position has moved in this try. */
    boolean hasAdvanced() {
        return advanced;
    }

    /** The try's first checkpoint, before any table has committed anything. */
    synchronized void open(Edit besides) throws Fault.Shared {
        roster.all().forEach(table -> witness(table, table.account()));
        record(besides, outset.start() != Outset.Start.RESUMED);
    }

    /** Writes nothing unless there is something new, or it has to record the position. */
    synchronized void record(boolean always) throws Fault.Shared {
        record(Edit.NONE, always);
    }

    /** Returns once what an order has made of the tables outlasts a crash. */
    synchronized void recordOrder(List<TableStream> tables) throws Fault.Shared {
        Job job = setup.place().job();
        if (!job.sink().end().connector().stages() || tables.isEmpty()) {
            record(false);
            return;
        }
        Note order = new OrderNote(tables.stream()
                        .collect(Collectors.toMap(
                                table -> Note.subject(table.path()),
                                table -> table.account().holdup())))
                .note(tracker.next());
        Side.sink(job).run(() -> outset.journal().write(Step.INTEND, Edit.replacing(order)));
        record(Edit.removing(order.key().span()), false);
    }

    private void record(Edit besides, boolean always) throws Fault.Shared {
        setup.room().clearTheWay();
        boolean tidies = setup.backlogs().review();
        Milestone safe = dealer.last();
        Map<TableStream, TableStream.Account> accounts = new HashMap<>();
        List<Edit> edits = new ArrayList<>(List.of(besides));
        List<Note.Key> required = new ArrayList<>();
        for (TableStream table : roster.all()) {
            TableStream.Account account = durable(table);
            accounts.put(table, account);
            if (account.oldest().isPresent() && account.oldest().get().serial() <= safe.serial()) {
                safe = account.oldest().get();
            }
            if (!account.holdup().equals(holdups.get(table))) {
                edits.add(change(table, account));
            }
            // A sink that has lost a table's commit must not get a position beyond it.
            account.bookmark()
                    .filter(bookmark -> bookmark.number() != witnessed.getOrDefault(table, 0L))
                    .ifPresent(bookmark -> required.add(bookmark.key(table.path())));
        }
        setup.backlogs().flush();
        Edit edit = Edit.all(edits);
        boolean moved = safe.serial() > recorded.serial()
                || safe.position().isFarFrom(recorded.position())
                || tracker.isAwaited(safe.position(), recorded.position());
        if (moved || always || tidies || !edit.isEmpty()) {
            if (!write(safe, edit.and(Edit.requiring(required)), always || !besides.isEmpty())) {
                return;
            }
            advanced |= moved;
            accounts.forEach(this::witness);
        }
        accounts.forEach((table, account) -> holdups.put(table, account.holdup()));
    }

    private void witness(TableStream table, TableStream.Account account) {
        account.bookmark().ifPresent(bookmark -> witnessed.put(table, bookmark.number()));
    }

    private TableStream.Account durable(TableStream table) {
        TableStream.Account account = table.account();
        try {
            Backlog.Extent secured = account.queue()
                    .secure(
                            account.holdup().parked(),
                            setup.backlogs(),
                            table.entry().destination().target());
            return new TableStream.Account(
                    account.oldest(), account.holdup().with(secured), account.bookmark(), account.queue());
        } catch (IOException unwritable) {
            table.outdate(account.queue(), Room.unwritable(unwritable));
            return table.account();
        }
    }

    private Edit change(TableStream table, TableStream.Account account) {
        String subject = Note.subject(table.path());
        if (!account.holdup().equals(Holdup.none(account.bookmark()))) {
            return Edit.replacing(account.holdup().note(subject));
        }
        boolean absent =
                !holdups.containsKey(table) && !outset.records().holdups().containsKey(subject);
        return absent ? Edit.NONE : Edit.removing(Holdup.key(subject).span());
    }

    /** Returns false if the journal is locked, as by a long write in a database with one writer, and it can wait. */
    private boolean write(Milestone safe, Edit edit, boolean urgent) throws Fault.Shared {
        Job job = setup.place().job();
        long number = tracker.next().number();
        Edit position = tracker.edit(safe.position(), dealer.last().position());
        try {
            pulse.time(() -> outset.journal().write(Step.CHECKPOINT, position.and(edit)));
        } catch (Exception error) {
            if (!urgent && Side.sink(job).diagnose(error).blocked()) {
                return false;
            }
            throw Side.sink(job).shared(error);
        }
        tracker.written(safe.position());
        recorded = safe;
        setup.backlogs().recorded(number);
        if (!job.sink().end().connector().stages()) {
            setup.backlogs().published(number);
        }
        return true;
    }

    /** A staging sink publishes a position some time after it was written, and a cluster's moves with its slowest worker. */
    synchronized void confirmPublished() throws Fault.Shared {
        setup.backlogs().published(tracker.follow());
    }
}
