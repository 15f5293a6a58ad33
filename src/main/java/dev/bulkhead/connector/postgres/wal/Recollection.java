package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.plugin.PositionLostException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;

/**
 * Holds the log against what a job has seen of it before. A server that was restored from a copy of its files gives itself
 * away by a commit that is missing, or by one that is younger than a position behind it.
 */
public final class Recollection {
    private final Queue<WalPosition> ahead = new PriorityQueue<>(Comparator.comparingLong(WalPosition::lsn));
    private final NavigableSet<Long> commits = new TreeSet<>();

    /** The log is read from {@code start} on. */
    public Recollection(List<WalPosition> positions, long start) {
        ahead.addAll(positions);
        positions.stream()
                .map(WalPosition::lastCommit)
                .filter(commit -> commit >= start)
                .forEach(commits::add);
    }

    /** The next transaction has committed at this place and time. */
    public void meet(long commit, long time) throws PositionLostException {
        reach(commit);
        WalPosition next = ahead.peek();
        if (next != null) {
            if (time > next.seen()) {
                throw rewound(commit);
            }
            commits.remove(commit);
        }
    }

    /** No more transactions have committed before this place. */
    public void reach(long lsn) throws PositionLostException {
        if (!commits.isEmpty() && commits.first() < lsn) {
            throw rewound(commits.first());
        }
        while (!ahead.isEmpty() && ahead.element().lsn() <= lsn) {
            ahead.remove();
        }
    }

    private static PositionLostException rewound(long lsn) {
        return new PositionLostException(
                "the source has been rewound: its log at " + WalPosition.spell(lsn) + " is not what the job has read");
    }
}
