package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.backlog.Backlogs;
import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The changes that one table's target has yet to get: first those in its backlog, then those in memory. */
public final class ChangeQueue {
    /** What a checkpoint has to know, as of one moment. {@code oldest} lies before whatever is in memory alone. */
    record Standing(Optional<Milestone> oldest, Backlog.Extent parked, long sinceMillis) {}

    private record Held(Parcel parcel, Milestone before, long arrivalNanos) {}

    private final Backlog backlog;
    private final LongConsumer onGrowth;
    private final List<Held> memory = new ArrayList<>();
    private long firstSerial;
    private volatile long memoryBytes;
    private String openTransaction = "";
    private boolean cuttable;
    private boolean discarded;
    private volatile long sinceMillis;

    /** Counts the events that give a slice something to do. */
    private long offered;

    /** That count when a slice last found nothing more. */
    private long settled;

    /** {@code onGrowth} hears of each change in the memory that it takes. */
    ChangeQueue(Backlog backlog, long sinceMillis, LongConsumer onGrowth) {
        this.backlog = backlog;
        this.sinceMillis = sinceMillis;
        this.onGrowth = onGrowth;
        this.offered = backlog.bytes() > 0 ? 1 : 0;
    }

    synchronized void add(Parcel parcel, Milestone before) {
        if (isEmpty()) {
            sinceMillis = parcel.committedMillis();
        }
        memory.add(new Held(parcel, before, System.nanoTime()));
        grow(parcel.weight());
        boolean last = parcel.after() != null;
        offered += last || cuttable ? 1 : 0;
        openTransaction = last ? "" : parcel.transaction();
        cuttable &= !last;
    }

    /** Moves what is in memory to the backlog. After a failure it has to be discarded. */
    synchronized void park() throws IOException {
        if (!memory.isEmpty()) {
            backlog.append(memory.stream().map(Held::parcel).toList());
            drop(memory.size());
            offered++;
        }
    }

    /** Makes what it had parked durable, and returns how that is recorded. */
    public Backlog.Extent secure(Backlog.Extent parked, Backlogs keeper, TablePath target) throws IOException {
        return keeper.secure(backlog, parked, target);
    }

    /** False while its backlog is still on its way from the cluster. */
    boolean isAtHand() {
        return backlog.isAtHand();
    }

    /** Lets slices take a part of the transaction that is still coming, since there is no room for it whole. */
    synchronized void allowCut() {
        if (!cuttable && !openTransaction.isEmpty()) {
            cuttable = true;
            offered++;
        }
    }

    synchronized boolean isCuttable() {
        return cuttable;
    }

    synchronized void discard() {
        discarded = true;
        drop(memory.size());
        backlog.release(backlog.extent().end());
    }

    private void drop(int parcels) {
        List<Held> dropped = memory.subList(0, parcels);
        grow(-dropped.stream().mapToLong(held -> held.parcel().weight()).sum());
        dropped.clear();
        firstSerial += parcels;
    }

    private synchronized void grow(long bytes) {
        memoryBytes += bytes;
        onGrowth.accept(bytes);
    }

    public boolean isEmpty() {
        return memoryBytes == 0 && backlog.bytes() == 0;
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    public long backlogBytes() {
        return backlog.bytes();
    }

    /** When its oldest change was committed, or somewhat earlier. Meaningless if it is empty. */
    long sinceMillis() {
        return sinceMillis;
    }

    /** When the oldest change in memory came; the present if there is none. */
    synchronized long arrivalNanos() {
        return memory.isEmpty() ? System.nanoTime() : memory.get(0).arrivalNanos();
    }

    public synchronized boolean isDue() {
        return offered > settled;
    }

    /** Whether all that it has in memory waits for the end of a transaction. */
    synchronized boolean awaitsCommit() {
        return !openTransaction.isEmpty() && !cuttable && (!isDue() || backlog.bytes() > 0);
    }

    /** Tells whether the target has got the whole transactions that are in it now. */
    public synchronized BooleanSupplier ticket() {
        long wanted = offered;
        return () -> {
            synchronized (this) {
                return settled >= wanted || discarded;
            }
        };
    }

    synchronized Standing standing() {
        boolean parked = backlog.bytes() > 0;
        return new Standing(
                memory.isEmpty() ? Optional.empty() : Optional.of(memory.get(0).before()),
                parked ? backlog.extent() : Backlog.Extent.NONE,
                parked ? sinceMillis : 0);
    }

    Cursor cursor() {
        return new Cursor();
    }

    /** One slice's way through the queue. What is parked meanwhile may come a second time. */
    final class Cursor {
        private final Deque<Parcel> frame = new ArrayDeque<>();
        private long offset = backlog.start();
        private long nextOffset;
        private long serial;
        private long exhaustedAt;
        private long passedMillis;

        /** The next parcel; nothing if there is none, or its transaction has to be complete first. */
        Optional<Parcel> peek() throws Backlog.Damaged {
            while (true) {
                synchronized (ChangeQueue.this) {
                    if (!frame.isEmpty() || offset == backlog.extent().end()) {
                        return available(frame.isEmpty() ? inMemory() : frame.peekFirst());
                    }
                }
                Backlog.Frame next = backlog.read(offset);
                frame.addAll(next.parcels());
                nextOffset = next.next();
            }
        }

        private @Nullable Parcel inMemory() {
            serial = Math.max(serial, firstSerial);
            return serial - firstSerial < memory.size()
                    ? memory.get((int) (serial - firstSerial)).parcel()
                    : null;
        }

        private Optional<Parcel> available(@Nullable Parcel next) {
            if (next == null || (!cuttable && next.transaction().equals(openTransaction))) {
                exhaustedAt = offered;
                return Optional.empty();
            }
            passedMillis = next.committedMillis();
            return Optional.of(next);
        }

        /** When the parcel that was just peeked at came, unless that is from the backlog. */
        OptionalLong arrivalNanos() {
            synchronized (ChangeQueue.this) {
                return frame.isEmpty() && serial >= firstSerial && serial - firstSerial < memory.size()
                        ? OptionalLong.of(
                                memory.get((int) (serial - firstSerial)).arrivalNanos())
                        : OptionalLong.empty();
            }
        }

        void pass() {
            if (frame.pollFirst() == null) {
                serial++;
            } else if (frame.isEmpty()) {
                offset = nextOffset;
            }
        }

        /** Where the backlog goes on. */
        long offset() {
            return offset;
        }

        /** The target has what was passed. */
        void consume() {
            synchronized (ChangeQueue.this) {
                backlog.release(offset);
                drop((int) Math.max(0, serial - firstSerial));
                settled = Math.max(settled, exhaustedAt);
                sinceMillis = backlog.bytes() == 0 && !memory.isEmpty()
                        ? memory.get(0).parcel().committedMillis()
                        : Math.max(sinceMillis, passedMillis);
            }
        }
    }
}
