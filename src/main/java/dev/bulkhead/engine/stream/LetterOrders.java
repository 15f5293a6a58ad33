package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.letters.ChangeLetters;
import dev.bulkhead.engine.letters.ChangeReplay;
import dev.bulkhead.engine.letters.LetterMirror;
import dev.bulkhead.engine.letters.Replayed;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Replays and discards the letters of a running job. A table's changes wait while it is its turn. */
public final class LetterOrders {
    private static final Duration GLANCE = Duration.ofMillis(10);

    private interface Errand {
        void run(Optional<TableStream> table) throws Exception;
    }

    private final Setup setup;
    private final Roster roster;
    private final Workplace place;
    private final Side sink;
    private final LetterMirror mirror;
    private final AtomicBoolean news = new AtomicBoolean();

    LetterOrders(Setup setup, Roster roster) {
        this.setup = setup;
        this.roster = roster;
        this.place = setup.place();
        this.sink = Side.sink(place.job());
        this.mirror = LetterMirror.in(place.term());
    }

    public synchronized List<Replayed> replay(Predicate<TablePath> chosen) throws Fault.Shared, InterruptedException {
        ChangeLetters letters = setup.admissions().all();
        List<Replayed> results = new ArrayList<>();
        for (TablePath path : sink.call(letters::tables).stream().filter(chosen).toList()) {
            alone(path, table -> {
                ChangeReplay replay = new ChangeReplay(
                        path,
                        letters.of(path),
                        place.judge(),
                        (letter, fate, obstacle) -> results.add(Replayed.of(letter, fate, obstacle)),
                        place::isHalted);
                Optional<Bookmark> bookmark = table.flatMap(TableStream::following);
                if (table.isEmpty()) {
                    replay.leave(StoppedReplay.UNKNOWN);
                } else if (table.get().state() == TableState.PAUSED) {
                    replay.leave("the table is paused");
                } else if (bookmark.isEmpty()) {
                    replay.leave(StoppedReplay.UNCOPIED);
                } else if (table.get().shaper().owes()) {
                    replay.leave(StoppedReplay.UNALTERED);
                } else {
                    replay.run(
                            setup.log(),
                            setup.sink(),
                            table.get().entry(),
                            bookmark.get().origin().structure());
                    replay.leave("the job is ending");
                    letters.recount(path);
                }
            });
        }
        mirror();
        return results;
    }

    /** Returns how many letters the chosen tables had. */
    public synchronized int discard(Predicate<TablePath> chosen) throws Fault.Shared, InterruptedException {
        ChangeLetters letters = setup.admissions().all();
        AtomicInteger discarded = new AtomicInteger();
        for (TablePath path : sink.call(letters::tables)) {
            if (chosen.test(path)) {
                alone(path, table -> discarded.addAndGet(letters.discard(path)));
            }
        }
        mirror();
        return discarded.get();
    }

    private void alone(TablePath path, Errand errand) throws Fault.Shared, InterruptedException {
        Optional<TableStream> table = roster.find(path);
        table.ifPresent(stream -> stream.withhold(true));
        try {
            while (table.filter(TableStream::hasSlice).isPresent()) {
                if (place.isHalted()) {
                    throw Fault.Shared.passing("The job has been interrupted.");
                }
                place.scheduler().expedite();
                Thread.sleep(GLANCE.toMillis());
            }
            errand.run(table);
        } catch (InterruptedException ended) {
            throw ended;
        } catch (Exception error) {
            // What the try remembers of the table's letters may be wrong now, so no slice may follow.
            Fault.Shared fault = sink.shared(error);
            if (!place.isHalted()) {
                place.fail(fault);
            }
            throw fault;
        } finally {
            table.ifPresent(stream -> stream.withhold(false));
        }
    }

    /** Brings the state store and the summary up to date, and says whether it is this process that keeps the store so. */
    boolean mirror() throws Fault.Shared {
        if (sink.call(() -> mirror.update(setup.admissions().all()))) {
            news.set(true);
            setup.observer().changed();
        }
        return mirror.isKeptHere();
    }

    public boolean takeNews() {
        return news.getAndSet(false);
    }
}
