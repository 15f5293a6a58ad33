package dev.bulkhead.camel;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowKind;
import dev.bulkhead.plugin.RowChange;
import dev.bulkhead.plugin.TypedRow;
import dev.bulkhead.routing.context.Headers;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's rows go.
 *
 * @param entrance takes an exchange within a unit of work
 * @param batchSize the most changes in a {@link ChangeBatch}; empty for a {@link Change} in each exchange
 */
record Receiver(Endpoint endpoint, Processor entrance, OptionalInt batchSize) {

    /** The changes are of one table. */
    Exchange exchangeFor(String job, List<Change> changes) {
        Exchange exchange = endpoint.createExchange();
        Message message = exchange.getMessage();
        Change first = changes.get(0);
        message.setBody(batchSize.isPresent() ? new ChangeBatch(changes) : first);
        message.setHeader(Headers.JOB, job);
        message.setHeader(Headers.TABLE, first.table().toString());
        message.setHeader(Headers.TARGET, first.target().toString());
        if (batchSize.isPresent()) {
            message.setHeader(Headers.KIND, "batch");
            return exchange;
        }
        RowChange change = first.row();
        message.setHeader(Headers.KIND, change.operation());
        message.setHeader(Headers.COPIED, change.copied());
        if (!first.key().isEmpty() && change.kind() != RowKind.TRUNCATE) {
            message.setHeader(Headers.KEY, key(change.row(), first.key()).toJson());
            change.before().ifPresent(before -> message.setHeader(Headers.OLD_KEY, before.toJson()));
        }
        return exchange;
    }

    private static TypedRow key(TypedRow row, List<String> key) {
        List<String> names = row.columns().stream().map(Column::name).toList();
        List<Column> columns = new ArrayList<>();
        List<@Nullable String> texts = new ArrayList<>();
        for (String name : key) {
            columns.add(row.columns().get(names.indexOf(name)));
            texts.add(row.texts().get(names.indexOf(name)));
        }
        return new TypedRow(columns, texts);
    }
}
