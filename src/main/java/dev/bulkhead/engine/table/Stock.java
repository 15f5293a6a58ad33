package dev.bulkhead.engine.table;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.TargetTable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The chunks of one division that have not been committed. Its table's own units take them from one end, and loans from the other. */
public final class Stock {
    private final TableFlow flow;
    private final Source source;
    private final Optional<String> vantage;
    private final Deque<Piece> waiting;
    private final Map<Integer, Piece> lent = new HashMap<>();
    private int withheld;
    private int timed;
    private Duration spent = Duration.ZERO;

    Stock(TableFlow flow, Source source, Copied.Divided parts) {
        this.flow = flow;
        this.source = source;
        this.vantage = parts.vantage();
        this.waiting = new ArrayDeque<>(parts.pieces());
        this.withheld = waiting.size();
    }

    public Destination destination() {
        return flow.table().planned().destination();
    }

    public Source source() {
        return source;
    }

    /** That of the reader which has cut the chunks. Empty if they cannot be lent. */
    public Optional<String> vantage() {
        return vantage.filter(any -> !flow.table().letters().looksForRows());
    }

    /** How many nobody has taken. */
    public synchronized int size() {
        return waiting.size();
    }

    /** False once the table, or the try, is ending or about to start again. */
    public boolean isWanted() {
        return flow.wantsChunks();
    }

    /** Whether a lent chunk can be taken back without costing the whole copy. */
    public boolean isRecallable() {
        return flow.table().target().filter(TargetTable::undoesChunks).isPresent();
    }

    /** Lets the table's own units take all that are not lent by then. */
    public void release() {
        release(Integer.MAX_VALUE);
    }

    /** The same for so many more. */
    public synchronized void release(int chunks) {
        for (int left = chunks; left > 0 && withheld > 0; left--) {
            withheld--;
            flow.callFor(this);
        }
    }

    synchronized Optional<Piece> take() {
        return Optional.ofNullable(waiting.pollFirst());
    }

    synchronized void took(Duration time) {
        timed++;
        spent = spent.plus(time);
    }

    /** How long a chunk has taken on average, on any worker. */
    public synchronized Optional<Duration> pace() {
        return timed == 0 ? Optional.empty() : Optional.of(spent.dividedBy(timed));
    }

    /** The number of a chunk for another worker. The table neither ends nor starts again before that is {@link #settle settled}. */
    public synchronized OptionalInt lend() {
        Piece piece = isWanted() ? waiting.pollLast() : null;
        if (piece == null) {
            return OptionalInt.empty();
        }
        lent.put(piece.number(), piece);
        return OptionalInt.of(piece.number());
    }

    /** It does not wait. */
    public synchronized void settle(int number, Settlement how) {
        Piece piece = requireNonNull(lent.remove(number));
        if (how instanceof Settlement.Committed commit) {
            took(commit.time());
            flow.copiedElsewhere(piece, commit);
        } else if (how instanceof Settlement.Undone) {
            waiting.addFirst(piece);
            flow.callFor(this);
        } else {
            flow.lostElsewhere();
        }
    }
}
