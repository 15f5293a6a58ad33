package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.data.Together;
import dev.bulkhead.testing.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Paced changes to random tables, each of one row and in a transaction of its own. */
record Load(TestDatabase source, Tables tables, int perSecond, Duration warmUp, Duration measured) {

    private static final int CONNECTIONS = 8;

    /** The time after the warm-up, and how many changes a second were committed in it. */
    record Window(Instant from, Instant to, double perSecond) {}

    Window apply() throws Exception {
        List<Writer> writers = new ArrayList<>();
        try {
            for (int lane = 0; lane < CONNECTIONS; lane++) {
                writers.add(new Writer(source.connect(), share(lane), tables.rows(), lane));
            }
            Instant from = Instant.now().plus(warmUp);
            long start = System.nanoTime();
            List<Long> counts = Together.run(IntStream.range(0, CONNECTIONS)
                    .<Callable<Long>>mapToObj(lane -> () -> pace(writers.get(lane), start, lane))
                    .toList());
            double total = counts.stream().mapToLong(Long::longValue).sum();
            return new Window(from, from.plus(measured), total * 1000 / measured.toMillis());
        } finally {
            for (Writer writer : writers) {
                writer.close();
            }
        }
    }

    /** A table belongs to one connection, so that each server process has few plans to keep. */
    private List<String> share(int lane) {
        List<String> names = tables.names();
        return names.subList(lane * names.size() / CONNECTIONS, (lane + 1) * names.size() / CONNECTIONS);
    }

    /** Keeps to a timetable, so that a stall is made up for. Returns the changes after the warm-up. */
    private long pace(Writer writer, long start, int lane) throws SQLException {
        long gap = TimeUnit.SECONDS.toNanos(1) / perSecond;
        long end = warmUp.plus(measured).toNanos();
        long counted = 0;
        long now = 0;
        for (long due = lane * gap; due < end && now < end; due += CONNECTIONS * gap) {
            LockSupport.parkNanos(start + due - System.nanoTime());
            writer.change();
            now = System.nanoTime() - start;
            counted += now >= warmUp.toNanos() && now < end ? 1 : 0;
        }
        return counted;
    }
}
