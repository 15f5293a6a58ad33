package dev.bulkhead.engine.watch;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One message's news.
 *
 * @param failed the tables that have failed since the last message, each with its latest failure
 * @param healed those that have healed since, whether or not they are among the failed
 * @param ending present in the last message
 */
public record Notice(
        String job,
        Instant time,
        List<TableFailure> failed,
        List<TablePath> healed,
        List<Crossing> crossings,
        Optional<JobReport> ending) {

    /** A measure has risen above its limit, or fallen back. */
    public record Crossing(Measure measure, boolean above, long value, long limit) {}

    public enum Measure {
        LAG_MS,
        BACKLOG_BYTES,
        RETAINED_LOG_BYTES;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    boolean isEmpty() {
        return failed.isEmpty() && healed.isEmpty() && crossings.isEmpty() && ending.isEmpty();
    }
}
