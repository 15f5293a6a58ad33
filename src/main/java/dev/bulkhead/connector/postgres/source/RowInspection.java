package dev.bulkhead.connector.postgres.source;

import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Looks at each row of a text {@code COPY}, so that one which cannot be delivered is refused alone. */
record RowInspection(Optional<ServerText> text, List<String> columns, List<String> key) {

    /** The row in UTF-8. */
    byte[] pass(byte[] sent) {
        byte[] row = text.isPresent() ? text.get().toUtf8(sent) : sent;
        if (row.length > Batch.MAX_ROW_BYTES) {
            Refusal limit = Batch.tooWide();
            throw refuse(values(row), null, String.valueOf(limit.getMessage()), limit.hint());
        }
        if (text.isPresent() && !RowValues.isUnicode(row, 0, row.length)) {
            RowValues values = values(row);
            throw refuse(
                    values,
                    columns.get(Collections.min(values.inexact())),
                    "it holds bytes that are no characters of the database's encoding",
                    "Fix the row at the source, or read the column as bytes in a query");
        }
        return row;
    }

    private RowValues values(byte[] row) {
        RowCursor cursor = new RowCursor(row, row.length, columns.size());
        cursor.next();
        return RowValues.of(cursor, columns.size());
    }

    private Refusal refuse(RowValues row, @Nullable String column, String reason, String hint) {
        IntFunction<String> values =
                at -> Objects.requireNonNullElse(row.values().get(at), "NULL");
        return new Refusal(Scope.ROW, WritePlan.locate(columns, key, values, column) + ": " + reason, hint)
                .in(column)
                .skipping(row);
    }
}
