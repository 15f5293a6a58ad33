package dev.bulkhead.engine.watch;

import dev.bulkhead.engine.event.ForwardingListener;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Counts and keeps what happens to tables, on its way to the user's log.
 *
 * @param toldEarlier says, once, that a table's failure was told before a cluster's workers changed
 */
public record Witness(JobListener next, Counters counters, Optional<Outbox> outbox, Predicate<TablePath> toldEarlier)
        implements ForwardingListener {
    @Override
    public void tableFailed(TableFailure failure) {
        if (toldEarlier.test(failure.table())) {
            return;
        }
        counters.failed(failure.phase());
        outbox.ifPresent(news -> news.failed(failure));
        next.tableFailed(failure);
    }

    @Override
    public void tableHealed(TablePath table) {
        boolean unused = toldEarlier.test(table);
        outbox.ifPresent(news -> news.healed(table));
        next.tableHealed(table);
    }
}
