package dev.bulkhead.engine.cluster;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.plugin.Channel;
import dev.bulkhead.plugin.Group;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** One stay in the group, from connecting to leaving or failing. It reads the board on a thread of its own. */
final class Board implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /** A board that is silent for so long may have been deleted, or have lost its brokers. Only asking them shows that. */
    private static final Duration SILENCE = Duration.ofSeconds(2);

    /** Hears from the board's thread. */
    interface Reader {
        void read(Envelope envelope);

        /** After each look at the board. */
        void looked();

        void failed(Fault.Shared fault);
    }

    private final Group group;
    private final Side side;
    private final Worker self;
    private final Reader reader;
    private volatile long offset;
    private volatile Optional<Fault.Shared> fault = Optional.empty();
    private volatile boolean closed;

    Board(Group group, Side side, String name, Reader reader) {
        this.group = group;
        this.side = side;
        this.self = new Worker(java.util.UUID.randomUUID().toString(), name);
        this.reader = reader;
    }

    /** Reads from where an earlier stay has left off, or else from now. Returns that offset. */
    long follow(OptionalLong earlier) throws Fault.Shared {
        Channel.Span span = side.call(() -> group.board().span(0));
        long from = Math.max(span.begin(), Math.min(earlier.orElse(span.end()), span.end()));
        offset = from;
        Channel.Tail tail = side.call(() -> group.board().tail(0, from));
        Daemon.thread("bulkhead-board", () -> read(tail)).start();
        return from;
    }

    private void read(Channel.Tail tail) {
        try (tail) {
            long heard = System.nanoTime();
            while (!closed) {
                for (byte[] message : tail.poll(GLANCE)) {
                    if (closed) {
                        return;
                    }
                    reader.read(Envelope.open(message));
                    heard = System.nanoTime();
                }
                offset = tail.offset();
                if (System.nanoTime() - heard > SILENCE.toNanos()) {
                    Channel.Span unused = group.board().span(0);
                    heard = System.nanoTime();
                }
                reader.looked();
            }
        } catch (Exception error) {
            offset = tail.offset();
            fail(side.shared(error));
        } catch (Error fatal) {
            fail(Judge.unforeseen(fatal, side.secrets()));
        }
    }

    private void fail(Fault.Shared cause) {
        if (!closed && fault.isEmpty()) {
            fault = Optional.of(cause);
            reader.failed(cause);
        }
    }

    /** Returns when all has been read that is on the board now, or the stay has failed. */
    void catchUp() throws InterruptedException {
        try {
            long end = fault.isPresent() || closed
                    ? 0
                    : side.call(() -> group.board().span(0)).end();
            while (offset < end && fault.isEmpty() && !closed) {
                Thread.sleep(GLANCE.toMillis() / 4);
            }
        } catch (Fault.Shared silent) {
            fail(silent);
        }
    }

    <T> void post(String term, String to, Mail<T> mail, T content) throws Fault.Shared {
        try {
            side.run(() -> group.board().send(0, Envelope.seal(self.id(), term, to, mail, content)));
        } catch (Fault.Shared unsent) {
            fail(unsent);
            throw unsent;
        }
    }

    /** Nothing, too, once the stay is over. */
    Optional<Group.Seat> seat() {
        try {
            return closed || fault.isPresent() ? Optional.empty() : side.call(group::seat);
        } catch (Fault.Shared lost) {
            fail(lost);
            return Optional.empty();
        }
    }

    Optional<Fault.Shared> fault() {
        return fault;
    }

    long offset() {
        return offset;
    }

    Group group() {
        return group;
    }

    Side side() {
        return side;
    }

    Worker self() {
        return self;
    }

    @Override
    public void close() {
        closed = true;
        group.close();
    }
}
