package dev.bulkhead.engine.watch;

import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Optional;

/**
 * What a job was doing at one moment.
 *
 * @param steps one for each worker that was at work
 * @param log empty for a batch job
 */
public record Sample(int workers, List<Step> steps, Optional<Log> log) {

    /**
     * What one worker was doing.
     *
     * @param copies whether the worker also reads its rows, and so cannot while it writes */
    public record Step(List<TablePath> tables, Stage stage, boolean copies) {}

    /** What the log's reader was doing. */
    public enum Log {
        BUSY,
        IDLE,
        HELD_BACK
    }
}
