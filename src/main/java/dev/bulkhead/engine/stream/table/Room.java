package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.work.Workplace;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps the tables' changes within the memory and the disk that they may take. A table that is held up parks them, whatever
 * that costs it. One that is only behind parks while half the backlog is free, and otherwise makes the reader wait.
 */
public final class Room {
    /** How long the reader waits for a healthy table before that one's changes park. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    /** How long changes in memory may keep the job's position from moving on. */
    private static final long STALE_NANOS = Duration.ofSeconds(10).toNanos();

    private static final long GLANCE_MILLIS = 50;

    private final long memoryLimit;
    private final long backlogLimit;
    private final Workplace place;
    private final Supplier<List<TableStream>> tables;
    private final AtomicLong memory = new AtomicLong();
    private final Semaphore freed = new Semaphore(0);
    private volatile boolean holdsReader;

    public Room(long memoryLimit, long backlogLimit, Workplace place, Supplier<List<TableStream>> tables) {
        this.memoryLimit = memoryLimit;
        this.backlogLimit = backlogLimit;
        this.place = place;
        this.tables = tables;
    }

    void grow(long bytes) {
        long now = memory.addAndGet(bytes);
        if (isEased(now) && !isEased(now - bytes)) {
            freed.release();
        }
    }

    private boolean isEased(long bytes) {
        return bytes <= memoryLimit / 4 * 3;
    }

    /** Returns when there is memory for more. */
    public void await() throws InterruptedException {
        if (memory.get() <= memoryLimit) {
            return;
        }
        holdsReader = true;
        try {
            ease();
        } finally {
            holdsReader = false;
        }
    }

    public boolean holdsReader() {
        return holdsReader;
    }

    private void ease() throws InterruptedException {
        long began = System.nanoTime();
        freed.drainPermits();
        while (!isEased(memory.get()) && !place.isHalted()) {
            Optional<TableStream> largest = System.nanoTime() - began < PATIENCE_NANOS
                    ? Optional.empty()
                    : tables.get().stream()
                            .max(Comparator.comparingLong(table -> table.queue().memoryBytes()));
            shed(table -> table.queue().awaitsCommit() || largest.equals(Optional.of(table)));
            place.scheduler().expedite();
            boolean unused = freed.tryAcquire(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Parks what would keep a checkpoint's position back. */
    public void clearTheWay() {
        long now = System.nanoTime();
        shed(table -> now - table.queue().arrivalNanos() > STALE_NANOS);
    }

    private synchronized void shed(Predicate<TableStream> behind) {
        List<TableStream> all = tables.get();
        long before = parked(all);
        long parked = before;
        for (TableStream table : all) {
            ChangeQueue queue = table.queue();
            long bytes = queue.memoryBytes();
            if (bytes == 0) {
                continue;
            }
            boolean heldUp = table.isHeldUp() || table.shaper().owes();
            if (!heldUp && queue.backlogBytes() == 0 && !behind.test(table)) {
                continue;
            }
            if (heldUp || parked + bytes <= backlogLimit / 2) {
                park(table, queue);
                parked += bytes;
            } else {
                queue.allowCut();
                table.stir();
            }
        }
        if (parked > before) {
            enforce(all);
        }
    }

    private static void park(TableStream table, ChangeQueue queue) {
        try {
            queue.park();
        } catch (IOException failure) {
            table.outdate(queue, unwritable(failure));
        }
    }

    /** Why a table needs a fresh copy. */
    public static String unwritable(IOException failure) {
        return "its backlog could not be written (" + failure + ")";
    }

    private void enforce(List<TableStream> all) {
        while (parked(all) > backlogLimit) {
            TableStream largest = Collections.max(all, Comparator.comparingLong(TableStream::countedBytes));
            largest.outdate(
                    largest.queue(), "the backlog has outgrown backlog.max_size, and this table had parked most");
        }
    }

    private static long parked(List<TableStream> all) {
        return all.stream().mapToLong(TableStream::countedBytes).sum();
    }
}
