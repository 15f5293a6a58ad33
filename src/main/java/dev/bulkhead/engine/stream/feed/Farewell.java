package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.plugin.Position;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Lets the last changes of a table that is gone come in. */
public final class Farewell {
    /** Other tables may be waiting for the look that it holds up. */
    private static final Duration LONGEST = Duration.ofSeconds(2);

    private Farewell() {}

    public static void await(Setup setup, Supplier<Position> dealt) throws Fault.Shared {
        Position now = Side.source(setup.place().job()).call(setup.log()::now);
        long deadline = System.nanoTime() + LONGEST.toNanos();
        while (!dealt.get().includes(now) && !setup.place().isHalted() && System.nanoTime() < deadline) {
            LockSupport.parkNanos(LONGEST.toNanos() / 100);
        }
    }
}
