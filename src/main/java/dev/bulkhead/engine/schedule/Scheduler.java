package dev.bulkhead.engine.schedule;

import dev.bulkhead.model.Daemon;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lends a fixed number of workers to whatever has work. Large tables get half of them while others wait, what was
 * blocked comes after what was not, and slow tables come last and get them all only when nothing else is to come.
 *
 * <p>In a streaming job, changes come first and have a worker that nothing else gets. The other lanes then take turns, since
 * a copy may last for hours.
 */
public final class Scheduler implements AutoCloseable {

    private record Task(Lane lane, Runnable work) {}

    private record Timed(long dueNanos, Runnable work) {}

    private static final List<Lane> BACKGROUND = List.of(Lane.CHUNK, Lane.FRESH, Lane.RETRY, Lane.SLOW);

    private final int size;
    private final boolean streaming;
    private final Queue<Timed> timed =
            new PriorityQueue<>((one, other) -> Long.signum(one.dueNanos() - other.dueNanos()));
    private final Consumer<Throwable> onError;
    private final Map<Lane, Deque<Task>> queues = new EnumMap<>(Lane.class);
    private final Map<Lane, Integer> running = new EnumMap<>(Lane.class);
    private final Set<Thread> replaced = new HashSet<>();
    private int hired;
    private int expectedRetries;
    private int turn;
    private boolean changesCameLast;
    private boolean closed;

    public Scheduler(int size, boolean streaming, Consumer<Throwable> onError) {
        this.streaming = streaming;
        this.size = size;
        this.onError = onError;
    }

    public void start() {
        for (int worker = 0; worker < size; worker++) {
            hire();
        }
    }

    /** Starts a worker in the place of one that is stuck. Should that one come back, it ends. */
    public synchronized void replaceWorker(Thread stuck) {
        replaced.add(stuck);
        hire();
    }

    private synchronized void hire() {
        Daemon.thread("bulkhead-worker-" + ++hired, this::work).start();
    }

    public int size() {
        return size;
    }

    public synchronized void submit(Lane lane, Runnable work) {
        if (lane == Lane.RETRY && expectedRetries > 0) {
            expectedRetries--;
        }
        queue(lane).addLast(new Task(lane, work));
        notifyAll();
    }

    /** Puts changes ahead of the others that wait. */
    public synchronized void submitFirst(Runnable work) {
        queue(Lane.CHANGES).addFirst(new Task(Lane.CHANGES, work));
        notifyAll();
    }

    /** Has changes written at this {@link System#nanoTime}. The workers keep the time themselves. */
    public synchronized void submitAt(long dueNanos, Runnable work) {
        Timed task = new Timed(dueNanos, work);
        timed.add(task);
        if (task.equals(timed.peek())) {
            notifyAll();
        }
    }

    /** Makes all changes due now. */
    public synchronized void expedite() {
        while (!timed.isEmpty()) {
            submit(Lane.CHANGES, timed.remove().work());
        }
    }

    /** Keeps a worker from slow tables until the retry has been submitted. */
    public synchronized void expectRetry() {
        expectedRetries++;
    }

    /** How much work is due and waits for a worker. */
    public synchronized int waiting() {
        return queues.values().stream().mapToInt(Deque::size).sum();
    }

    /** How many more copies could start at once. */
    public synchronized int vacancies() {
        int busy = BACKGROUND.stream()
                .mapToInt(lane -> count(lane, 0) + queue(lane).size())
                .sum();
        return (streaming ? Math.max(1, size - 1) : size) - busy;
    }

    /** Whether work that is not known to be slow waits for a worker. */
    public synchronized boolean othersWait() {
        return !queue(Lane.CHANGES).isEmpty()
                || !queue(Lane.FRESH).isEmpty()
                || !queue(Lane.CHUNK).isEmpty()
                || !queue(Lane.RETRY).isEmpty();
    }

    private void work() {
        try {
            for (Task task = next(null); task != null; task = next(task)) {
                try {
                    task.work().run();
                } catch (RuntimeException | Error unforeseen) {
                    onError.accept(unforeseen);
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized @Nullable Task next(@Nullable Task finished) throws InterruptedException {
        if (finished != null) {
            count(finished.lane(), -1);
        }
        if (replaced.remove(Thread.currentThread())) {
            notifyAll();
            return null;
        }
        while (!closed) {
            long untilDue = promote();
            Lane lane = streaming ? chooseInTurn() : choose();
            if (lane != null) {
                count(lane, 1);
                return queue(lane).removeFirst();
            }
            TimeUnit.NANOSECONDS.timedWait(this, untilDue);
        }
        return null;
    }

    /** Queues the changes that are due, and returns how long it is until the next are. */
    private long promote() {
        for (Timed first = timed.peek(); first != null; first = timed.peek()) {
            long left = first.dueNanos() - System.nanoTime();
            if (left > 0) {
                return left;
            }
            submit(Lane.CHANGES, timed.remove().work());
        }
        return Long.MAX_VALUE;
    }

    private @Nullable Lane chooseInTurn() {
        int others = BACKGROUND.stream().mapToInt(lane -> count(lane, 0)).sum();
        boolean changes = !queue(Lane.CHANGES).isEmpty();
        if (others < Math.max(1, size - 1) && (!changes || (others == 0 && changesCameLast))) {
            for (int tried = 0; tried < BACKGROUND.size(); tried++) {
                turn = (turn + 1) % BACKGROUND.size();
                if (!queue(BACKGROUND.get(turn)).isEmpty()) {
                    changesCameLast = false;
                    return BACKGROUND.get(turn);
                }
            }
        }
        changesCameLast |= changes;
        return changes ? Lane.CHANGES : null;
    }

    private @Nullable Lane choose() {
        boolean fresh = !queue(Lane.FRESH).isEmpty();
        if (!queue(Lane.CHUNK).isEmpty() && (!fresh || count(Lane.CHUNK, 0) < Math.max(1, size / 2))) {
            return Lane.CHUNK;
        }
        if (fresh) {
            return Lane.FRESH;
        }
        if (!queue(Lane.RETRY).isEmpty()) {
            return Lane.RETRY;
        }
        int forSlow = expectedRetries > 0 ? Math.max(1, size - 1) : size;
        return !queue(Lane.SLOW).isEmpty() && count(Lane.SLOW, 0) < forSlow ? Lane.SLOW : null;
    }

    private int count(Lane lane, int change) {
        return running.merge(lane, change, Integer::sum);
    }

    private Deque<Task> queue(Lane lane) {
        return queues.computeIfAbsent(lane, key -> new ArrayDeque<>());
    }

    /** Lets each worker end after its current task. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
