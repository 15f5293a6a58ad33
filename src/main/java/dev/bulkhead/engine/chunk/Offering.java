package dev.bulkhead.engine.chunk;

import dev.bulkhead.engine.cluster.Worker;
import dev.bulkhead.engine.table.Settlement;
import dev.bulkhead.engine.table.Stock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The owner's side of one tender. One thread at a time uses it. */
final class Offering {
    /** For so long each worker gets no more than its share, so that the first to ask does not take all of a few chunks. */
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    /** An idle owner takes back a chunk that has been out for so many times the usual, and for no less than {@link #PATIENCE}. */
    private static final int LATE = 3;

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private record Out(Worker helper, long sinceNanos) {}

    private final String id;
    private final Stock stock;
    private final Post post;
    private final int share;
    private final long beganNanos = System.nanoTime();
    private final Map<Integer, Out> loans = new HashMap<>();
    private final Set<Worker> recalled = new HashSet<>();
    private final List<Worker> deferred = new ArrayList<>();
    private boolean rationed = true;
    private boolean withdrawn;

    Offering(Tender tender, Stock stock, Post post) {
        int workers = post.term().deal().workers().size();
        this.id = tender.id();
        this.stock = stock;
        this.post = post;
        this.share = (stock.size() + workers - 1) / workers;
        post.toAll(Tender.MAIL, tender);
        stock.release(share);
    }

    /** A worker that gets no chunk hears that the tender is withdrawn. */
    void ask(Worker helper) {
        if (withdrawn) {
            return;
        }
        if (rationed
                && loans.values().stream()
                                .filter(out -> out.helper().equals(helper))
                                .count()
                        >= share) {
            deferred.add(helper);
            return;
        }
        stock.lend().ifPresent(chunk -> {
            loans.put(chunk, new Out(helper, System.nanoTime()));
            post.to(helper, Loan.GRANTED, new Loan(id, chunk));
        });
        withdrawIfSpent();
    }

    void settle(int chunk, Settlement how) {
        if (loans.remove(chunk) != null) {
            stock.settle(chunk, how);
        }
    }

    /** @param idle whether the owner has a worker to spare */
    void sweep(boolean idle) {
        boolean wanted = stock.isWanted();
        if (rationed && (!wanted || stock.pace().isPresent() || isOlder(beganNanos, HEAD_START))) {
            rationed = false;
            deferred.forEach(this::ask);
            stock.release();
        }
        withdrawIfSpent();
        for (Out out : loans.values()) {
            if ((!wanted || (idle && withdrawn && stock.isRecallable() && isLate(out))) && recalled.add(out.helper())) {
                post.to(out.helper(), Tender.RECALL, id);
            }
        }
    }

    private boolean isLate(Out out) {
        return isOlder(out.sinceNanos(), PATIENCE)
                && stock.pace()
                        .filter(usual -> isOlder(out.sinceNanos(), usual.multipliedBy(LATE)))
                        .isPresent();
    }

    private static boolean isOlder(long sinceNanos, Duration age) {
        return System.nanoTime() - sinceNanos > age.toNanos();
    }

    private void withdrawIfSpent() {
        if (!withdrawn && (stock.size() == 0 || !stock.isWanted())) {
            withdrawn = true;
            post.toAll(Tender.WITHDRAWN, id);
        }
    }

    /** The helpers may be dead. */
    void writeOff() {
        List.copyOf(loans.keySet()).forEach(chunk -> settle(chunk, new Settlement.Unknown()));
    }

    boolean isOver() {
        return withdrawn && !rationed && loans.isEmpty();
    }
}
