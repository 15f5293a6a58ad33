package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.relay.Recipient;
import dev.bulkhead.engine.stream.table.Milestone;
import dev.bulkhead.engine.stream.table.Room;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.watch.Sample;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler.Appetite;
import dev.bulkhead.plugin.Position;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Deals the log's changes out to the tables' queues. Once the try is halted it takes no more. */
public final class Dealer implements Recipient {
    /** What one transaction may have in unfinished parcels. */
    private static final int UNPACKED_BYTES = 4 << 20;

    /** A reader that keeps up shows that about once a second. */
    private static final Duration PULSE = Duration.ofSeconds(3);

    private final Roster roster;
    private final Room room;
    private final BooleanSupplier halted;
    private final Clock clock;
    private final Map<TableStream, Packer> packers = new LinkedHashMap<>();
    private volatile String transaction = "";
    private long committedMillis;
    private long unpacked;
    private volatile Milestone last;
    private volatile long asOfMillis;

    public Dealer(Roster roster, Room room, Position from, BooleanSupplier halted, Clock clock) {
        this.roster = roster;
        this.room = room;
        this.halted = halted;
        this.clock = clock;
        this.last = new Milestone(0, from);
        this.asOfMillis = clock.millis();
    }

    /** Every change before it has been dealt. */
    public Milestone last() {
        return last;
    }

    /** How old a commit may be that it has not dealt yet. */
    public Duration lag() {
        Duration lag = Duration.ofMillis(clock.millis() - asOfMillis);
        return lag.compareTo(PULSE) < 0 ? Duration.ZERO : lag;
    }

    /** A reader that is behind counts as busy also while it waits for the source to send more. */
    public Sample.Log state() {
        if (room.holdsReader()) {
            return Sample.Log.HELD_BACK;
        }
        return transaction.isEmpty() && lag().isZero() ? Sample.Log.IDLE : Sample.Log.BUSY;
    }

    @Override
    public boolean follows(TablePath table) {
        return roster.find(table).isPresent();
    }

    @Override
    public Appetite appetite(TablePath table) {
        return roster.find(table).map(Appetites::of).orElse(Appetite.HALTED);
    }

    @Override
    public void begin(String name, Instant committed) {
        transaction = name;
        committedMillis = committed.toEpochMilli();
        if (!halted.getAsBoolean()) {
            asOfMillis = committedMillis;
        }
    }

    @Override
    public void change(TablePath path, byte[] layout, byte[] bytes, int from, int to) throws InterruptedException {
        Optional<TableStream> table = roster.find(path);
        if (table.isEmpty() || halted.getAsBoolean()) {
            return;
        }
        Packer packer = packer(table.get());
        if (!packer.takes(layout)) {
            deal(table.get(), packer, null, null);
            room.await();
        }
        unpacked -= packer.bytes();
        packer.add(layout, bytes, from, to);
        unpacked += packer.bytes();
        if (unpacked > UNPACKED_BYTES) {
            packers.forEach((each, its) -> {
                if (its.bytes() > 0) {
                    deal(each, its, null, null);
                }
            });
            room.await();
        }
    }

    @Override
    public void doubt(TablePath path, String reason) {
        roster.find(path).ifPresent(table -> doubt(table, reason));
    }

    @Override
    public void doubtAll(String reason) {
        roster.present().forEach(table -> doubt(table, reason));
    }

    private void doubt(TableStream table, String reason) {
        if (transaction.isEmpty()) {
            table.outdate(table.queue(), reason);
        } else {
            deal(table, packer(table), reason, null);
        }
    }

    @Override
    public void commit(Position after) throws InterruptedException {
        if (!halted.getAsBoolean()) {
            packers.forEach((table, packer) -> deal(table, packer, null, after));
            last = new Milestone(last.serial() + (packers.isEmpty() ? 0 : 1), after);
        }
        packers.clear();
        transaction = "";
        room.await();
    }

    @Override
    public void passed(Position position, boolean current) {
        if (!halted.getAsBoolean() && position.includes(last.position())) {
            last = new Milestone(last.serial(), position);
            asOfMillis = current ? clock.millis() : asOfMillis;
        }
    }

    @Override
    public void reached(Position position, long itsAsOfMillis) {
        if (!halted.getAsBoolean()) {
            passed(position, false);
            asOfMillis = itsAsOfMillis;
        }
    }

    private Packer packer(TableStream table) {
        return packers.computeIfAbsent(table, first -> new Packer(transaction, committedMillis));
    }

    private void deal(TableStream table, Packer packer, @Nullable String doubt, @Nullable Position after) {
        unpacked -= packer.bytes();
        table.offer(packer.pack(doubt, after), last);
    }
}
