package dev.bulkhead.connector.postgres.wal;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * What an ordinary connection has seen of a reader's server.
 *
 * @param epoch the server's, by this machine's clock
 * @param kept the oldest place in the log that the slot holds on to
 * @param busy whether the slot's process was at work, rather than waiting for the log or the reader
 */
record Sighting(WalEnd end, Instant epoch, long kept, boolean busy, long nanos) {
    private static final Duration MOMENT = Duration.ofSeconds(2);

    static Sighting of(Slot slot) throws SQLException {
        return slot.errands().ask(connection -> {
            Optional<Slot.State> state = slot.state(connection);
            WalEnd end = WalEnd.read(connection);
            return new Sighting(
                    end,
                    Instant.now().minus(end.clock(), ChronoUnit.MICROS),
                    state.map(Slot.State::kept).orElse(end.flushed()),
                    state.filter(Slot.State::busy).isPresent(),
                    System.nanoTime());
        });
    }

    boolean isFresh() {
        return System.nanoTime() - nanos < MOMENT.toNanos();
    }
}
