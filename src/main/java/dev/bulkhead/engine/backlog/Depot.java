package dev.bulkhead.engine.backlog;

import dev.bulkhead.engine.cluster.Deal;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Locker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * The backlogs of one worker's try. They are kept in the cluster's topic, and the folder only has a copy to replay from.
 *
 * <p>A record is removed only after a checkpoint that began when it was no longer needed. That checkpoint is fenced, so a worker
 * of an earlier term removes nothing that the journal names, however late it wakes.
 */
public final class Depot implements Backlogs {

    /**
     * The worker's place in its cluster.
     *
     * @param partition of a target's table
     * @param own the partitions that it keeps tidy
     */
    record Post(String term, Locker locker, Side side, ToIntFunction<TablePath> partition, List<Integer> own) {}

    private final BacklogFolder folder;
    private final Post post;
    private final int partitions;
    private final Stocktaking stocktaking;
    private final Thread fetcher;
    private final Map<Backlog, Consignment> consignments = new HashMap<>();
    private final Queue<Keys> unneeded = new ConcurrentLinkedQueue<>();
    private final List<Keys> reviewed = new ArrayList<>();
    private final NavigableMap<Long, List<Keys>> removable = new TreeMap<>();
    private boolean unflushed;
    private volatile boolean closed;

    Depot(BacklogFolder folder, Post post, Collection<Deposit> journal, Consumer<Throwable> onFailure)
            throws Fault.Shared {
        this.folder = folder;
        this.post = post;
        partitions = post.side().call(post.locker()::partitions);
        stocktaking = new Stocktaking(
                post.term(), post.own().stream().filter(own -> own < partitions).collect(Collectors.toSet()), journal);
        fetcher = Daemon.thread("bulkhead-backlog", () -> takeStock(onFailure));
    }

    /** {@code journal} is what the journal had of all workers' tables when the term had claimed it. */
    public static Backlogs of(
            BacklogFolder folder, Term term, Collection<Deposit> journal, Consumer<Throwable> onFailure)
            throws Fault.Shared {
        Deal deal = term.deal();
        return new Depot(
                folder,
                new Post(term.id(), term.group().backlog(), term.side(), deal::partition, deal.partitions(term.self())),
                journal,
                onFailure);
    }

    @Override
    public Backlog empty(TablePath table, long generation, long offset) {
        return folder.empty(table, generation, offset);
    }

    /** Its bytes come later, while the other tables work. Only one that was parked without a cluster is looked for in files. */
    @Override
    public synchronized Backlog restore(TablePath table, long generation, long offset, Backlog.Extent recorded)
            throws Backlog.Damaged {
        Deposit deposit = recorded.deposit();
        if (deposit.isEmpty() || recorded.end() <= offset) {
            giveUp(recorded);
            return folder.restore(table, generation, offset, recorded);
        }
        if (deposit.partition() >= partitions) {
            throw new Backlog.Damaged();
        }
        Backlog backlog = empty(table, generation, offset);
        backlog.expect(recorded);
        consignments.put(backlog, new Consignment(backlog, post.term(), deposit));
        stocktaking.fetch(backlog, deposit);
        return backlog;
    }

    @Override
    public void giveUp(Backlog.Extent recorded) {
        if (recorded.deposit().partition() < partitions) {
            unneeded.addAll(recorded.deposit().keys());
        }
    }

    @Override
    public void sweep() {
        folder.sweep();
        fetcher.start();
    }

    private void takeStock(Consumer<Throwable> onFailure) {
        try {
            unneeded.addAll(post.side().call(() -> stocktaking.run(post.locker())));
        } catch (RuntimeException | Error failure) {
            if (!closed) {
                onFailure.accept(failure);
            }
        }
    }

    @Override
    public synchronized boolean review() {
        for (Keys next = unneeded.poll(); next != null; next = unneeded.poll()) {
            reviewed.add(next);
        }
        consignments.values().forEach(consignment -> consignment.shed(reviewed::add));
        consignments.values().removeIf(consignment -> consignment.deposit().isEmpty());
        return !reviewed.isEmpty();
    }

    @Override
    public synchronized Backlog.Extent secure(Backlog backlog, Backlog.Extent extent, TablePath target)
            throws IOException, Fault.Shared {
        if (extent.equals(Backlog.Extent.NONE)) {
            return extent;
        }
        Consignment consignment = consignments.computeIfAbsent(
                backlog,
                first -> new Consignment(
                        backlog,
                        post.term(),
                        new Deposit(post.partition().applyAsInt(target) % partitions, List.of())));
        unflushed |= consignment.send(extent.end(), post.locker(), post.side());
        return extent.in(consignment.deposit());
    }

    @Override
    public synchronized void flush() throws Fault.Shared {
        if (unflushed) {
            post.side().run(post.locker()::flush);
            unflushed = false;
        }
    }

    @Override
    public synchronized void recorded(long checkpoint) {
        if (!reviewed.isEmpty()) {
            removable.put(checkpoint, List.copyOf(reviewed));
            reviewed.clear();
        }
    }

    @Override
    public synchronized void published(long checkpoint) throws Fault.Shared {
        Map<Long, List<Keys>> due = removable.headMap(checkpoint, true);
        for (List<Keys> all : due.values()) {
            all.forEach(keys -> post.side().run(() -> keys.removeFrom(post.locker())));
        }
        due.clear();
        post.side().run(post.locker()::tidy);
    }

    /** After this it writes no file, so that the next try can have the folder. */
    @Override
    public void close() {
        closed = true;
        stocktaking.abandon();
        fetcher.interrupt();
    }
}
