package dev.bulkhead.staging;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each lane's next entries a thread, and gives up on those that hang. The {@link Docket}'s lock guards it. */
final class Committers {

    /** A large consignment takes two places. A small one mostly waits for the sink, and more of them share a logbook page. */
    private static final int PLACES = 8;

    private static final long SMALL_BYTES = 256 << 10;
    private static final int MOST_THREADS = 64;

    /** One that shows no progress for so long makes room for another, so that slow tables do not hold up the rest. */
    private static final Duration SLOW = Duration.ofSeconds(1);

    /** Of one table's threads that were given up on and have not come back. */
    private static final int MOST_HUNG = 3;

    /** In the place of a longer {@code commit.timeout}, while all tables wait for the commits to end. */
    private static final Duration IN_THE_WAY = Duration.ofSeconds(10);

    private static final int TRIES = 3;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Site site;
    private final Uploads uploads;
    private final Docket docket;
    private final Map<Consignment, Lane> waiting = new LinkedHashMap<>();
    private final Map<Consignment, Lane> running = new HashMap<>();
    private final Map<Consignment, Lane> hung = new HashMap<>();

    Committers(Site site, Uploads uploads, Docket docket) {
        this.site = site;
        this.uploads = uploads;
        this.docket = docket;
    }

    void offer(Lane lane, Lane.Due due) {
        List<Entry> entries =
                lane.underWay().isPresent() ? List.of() : lane.next(due, Decision.of(lane.source(), site.log()));
        if (!entries.isEmpty()
                && (lane.failure().isEmpty() || Collections.frequency(hung.values(), lane) < MOST_HUNG)) {
            boolean repairs = lane.failure().isPresent()
                    || Serial.token(entries.get(0).id()) != site.log().token();
            Consignment consignment = new Consignment(site, uploads, entries, repairs);
            lane.assign(Optional.of(consignment));
            waiting.put(consignment, lane);
        } else if (lane.underWay().isEmpty()) {
            lane.assign(Optional.empty());
            if (!entries.isEmpty()) {
                // Too many of its threads hang. Even a fresh copy is stuck then, and has to show as that.
                lane.failure()
                        .ifPresent(error ->
                                lane.fail(error, entries.get(entries.size() - 1).id()));
            }
        }
    }

    /** The tables of one target take turns. */
    void start() {
        long atWork = running.keySet().stream()
                .filter(consignment -> consignment.silence().compareTo(SLOW) < 0)
                .filter(consignment -> !consignment.silence().isNegative())
                .mapToInt(Committers::places)
                .sum();
        Iterator<Map.Entry<Consignment, Lane>> queue = waiting.entrySet().iterator();
        while (queue.hasNext()
                && atWork < PLACES
                && running.size() < MOST_THREADS
                && !site.fuse().isBlown()) {
            Map.Entry<Consignment, Lane> next = queue.next();
            Consignment consignment = next.getKey();
            Lane lane = next.getValue();
            TablePath target = consignment.table().target();
            if (running.keySet().stream()
                    .noneMatch(other -> other.table().target().equals(target))) {
                queue.remove();
                running.put(consignment, lane);
                consignment.start(() -> work(consignment, lane));
                atWork += places(consignment);
            }
        }
    }

    private static int places(Consignment consignment) {
        return consignment.bytes() < SMALL_BYTES ? 1 : 2;
    }

    void expire(boolean awaited) {
        Duration timeout = awaited && IN_THE_WAY.compareTo(site.timeout()) < 0 ? IN_THE_WAY : site.timeout();
        for (Map.Entry<Consignment, Lane> each : Map.copyOf(running).entrySet()) {
            Consignment consignment = each.getKey();
            Lane lane = each.getValue();
            if (consignment.silence().compareTo(timeout) <= 0) {
                continue;
            }
            String silence = "has shown no progress for " + timeout.toMillis() / 1000.0 + "s";
            String hint = "Check the sink and the way to it"
                    + (timeout.equals(site.timeout()) ? ", or raise sink.commit.timeout" : "");
            if (!consignment.abandon()) {
                if (consignment.silence().compareTo(site.timeout()) <= 0) {
                    continue;
                }
                site.fuse().blow(new Refusal(Scope.SHARED, "writing the job's logbook " + silence, hint));
                return;
            }
            running.remove(consignment);
            hung.put(consignment, lane);
            lane.assign(Optional.empty());
            if (lane.hasThrough(consignment.through()) && !isDone(consignment, lane)) {
                lane.fail(Refusal.ofTable("its commit " + silence, hint), consignment.through());
            }
        }
    }

    /** Lets go of its entries if the sink has them, whoever gets to see that first. */
    private boolean isDone(Consignment consignment, Lane lane) {
        boolean done = Track.of(lane.source(), site.log()).through() >= consignment.through();
        if (done && lane.hasThrough(consignment.through())) {
            docket.published(lane, consignment.entries().size());
        }
        return done;
    }

    void abandonAll() {
        waiting.clear();
        running.keySet().forEach(Consignment::abandon);
        running.clear();
    }

    private void work(Consignment consignment, Lane lane) {
        Optional<Exception> failure = Optional.empty();
        try {
            boolean committed = persist(consignment);
            boolean wanted;
            synchronized (docket) {
                wanted = running.containsKey(consignment) && isDone(consignment, lane);
            }
            if (wanted && committed) {
                maintain(consignment.table(), consignment::stir);
            }
        } catch (Exception error) {
            failure = judge(error, consignment);
        } catch (Error fatal) {
            site.fuse().blow(fatal);
        }
        synchronized (docket) {
            hung.remove(consignment);
            if (running.remove(consignment) != null) {
                lane.assign(Optional.empty());
                failure.ifPresent(error -> lane.fail(error, consignment.through()));
            }
            docket.advance(lane);
        }
    }

    /** A commit whose answer was lost is settled by making it again. */
    private boolean persist(Consignment consignment) throws Exception {
        for (int tries = 1; ; tries++) {
            try {
                return consignment.run();
            } catch (Exception error) {
                if (tries == TRIES || error instanceof Fallback || !isWanted(consignment)) {
                    throw error;
                }
                Thread.sleep(PAUSE.toMillis() * tries);
            }
        }
    }

    private boolean isWanted(Consignment consignment) {
        synchronized (docket) {
            return running.containsKey(consignment) && !site.fuse().isBlown();
        }
    }

    private void maintain(StagedTable table, Runnable sign) {
        try {
            site.publisher().maintain(table, sign);
        } catch (Exception error) {
            site.warnings()
                    .warn(
                            table.source(),
                            "The upkeep of its target has failed, and is tried again after its next commit: "
                                    + site.fuse().diagnose(error).message());
        }
    }

    /** The table's failure, unless the fault is everyone's. */
    private Optional<Exception> judge(Exception error, Consignment consignment) {
        if (error instanceof Fallback || !isWanted(consignment)) {
            return Optional.of(error);
        }
        Diagnosis found = site.fuse().diagnose(error);
        try {
            if (found.scope().isShared()) {
                throw error;
            }
            site.publisher().ping();
        } catch (Exception shared) {
            site.fuse().blow(shared);
            return Optional.empty();
        }
        if (found.scope() == Scope.TABLE) {
            return Optional.of(error);
        }
        // It is too late for a redelivery, or a dead letter.
        String message = found.scope() == Scope.ROW ? site.warnings().quote(found.message()) : found.message();
        return Optional.of(new Refusal(Scope.TABLE, message, found.hint(), error));
    }
}
