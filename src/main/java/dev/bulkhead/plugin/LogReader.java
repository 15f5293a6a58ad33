package dev.bulkhead.plugin;

import java.util.OptionalLong;

/** Reads a source's log on one thread. {@link #confirm} and {@link #close} come from others. */
public interface LogReader extends AutoCloseable {
    /**
     * Hands over committed transactions, in order, until it is closed. It fails within 30 seconds of the link falling
     * silent, but keeps its connection for however long the handler takes.
     *
     * @throws PositionLostException if the log turns out not to go on from the position
     */
    void run(LogHandler handler) throws Exception;

    /** Lets the source discard its log up to here. The source hears of it soon, and at the latest when the reader closes. */
    void confirm(Position position);

    /** How many bytes of its log the source lately kept for the job. Nothing if it keeps its log regardless. It does not wait. */
    default OptionalLong retainedBytes() {
        return OptionalLong.empty();
    }

    /** Makes {@link #run} return soon. */
    @Override
    void close();
}
