package dev.bulkhead.engine.watch;

import dev.bulkhead.model.Phase;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What a process has counted in all its tries. Any thread may call it. */
public final class Counters {
    private final LongAdder bytes = new LongAdder();
    private final Map<Phase, Long> failures = new ConcurrentHashMap<>();

    public void sent(long count) {
        bytes.add(count);
    }

    public void failed(Phase phase) {
        failures.merge(phase, 1L, Long::sum);
    }

    /** Of rows that were handed to the sink, committed or not. */
    public long bytes() {
        return bytes.sum();
    }

    public long failures(Phase phase) {
        return failures.getOrDefault(phase, 0L);
    }
}
