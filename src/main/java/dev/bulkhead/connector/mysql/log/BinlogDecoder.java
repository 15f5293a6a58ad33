package dev.bulkhead.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import dev.bulkhead.connector.mysql.binlog.rows.RowImage;
import dev.bulkhead.connector.mysql.binlog.rows.StoredColumns;
import dev.bulkhead.connector.mysql.binlog.rows.ValueReader;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Commit;
import dev.bulkhead.model.History;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's changes from their raw rows. What only the server can tell is asked for a whole drain at once. */
final class BinlogDecoder implements ChangeDecoder {

    /** A truncation has neither row. */
    private record Pending(
            @Nullable LoggedRow before, @Nullable LoggedRow after, History history) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Unconverted(LoggedRow row, int column, byte[] bytes) {}

    private final StoredColumns columns;
    private final ChangeSteps steps;
    private final Optional<Condition> condition;
    private final RowQueries queries;
    private final int[] ofOldRows;
    private final int[] ofNewRows;
    private final List<Pending> pending = new ArrayList<>();
    private final Map<ValueReader.Conversion, List<Unconverted>> unconverted = new HashMap<>();
    private byte[] layout = new byte[0];
    private StoredColumns.@Nullable Fit fit;
    private History committed = History.NONE;

    BinlogDecoder(StoredColumns columns, ChangeSteps steps, Optional<Condition> condition, RowQueries queries) {
        this.columns = columns;
        this.steps = steps;
        this.condition = condition;
        this.queries = queries;
        this.ofNewRows = IntStream.concat(steps.places(), condition.stream().flatMapToInt(Condition::places))
                .distinct()
                .toArray();
        this.ofOldRows =
                steps.needsOldRows() ? ofNewRows : steps.identityPlaces().toArray();
    }

    @Override
    public void committedAt(Commit commit) {
        committed = steps.tellsHistory() ? History.at(commit) : History.NONE;
    }

    @Override
    public boolean add(String transaction, byte[] newLayout, byte[] bytes, int from, int to)
            throws TableChangedException {
        if (bytes[from] == RowChange.ALTER) {
            return false;
        }
        if (bytes[from] == RowChange.TRUNCATE) {
            pending.add(new Pending(null, null, committed));
            return true;
        }
        try {
            if (fit == null || !Arrays.equals(layout, newLayout)) {
                fit = columns.fit(newLayout);
                layout = newLayout;
            }
            RowChange change = RowChange.decode(fit.types(), bytes, from, to);
            LoggedRow before = read(fit, change.before(), null, ofOldRows);
            LoggedRow after = read(fit, change.after(), change.before(), ofNewRows);
            if (before != null || after != null) {
                pending.add(new Pending(before, after, committed));
            }
            return true;
        } catch (IllegalArgumentException | BufferUnderflowException | IndexOutOfBoundsException unreadable) {
            throw new TableChangedException("the binlog has a change to it that is not understood");
        }
    }

    /** An update's image may lack the values that have stayed, unless they are generated or only patched. */
    private @Nullable LoggedRow read(
            StoredColumns.Fit under, @Nullable RowImage image, @Nullable RowImage earlier, int[] wanted)
            throws TableChangedException {
        if (image == null || !under.isCurrent(image)) {
            return null;
        }
        LoggedRow row = new LoggedRow(under.readers().size());
        for (int column : wanted) {
            int place = under.first() + column;
            boolean stayed = earlier != null
                    && image.omits(place)
                    && columns.columns().get(column).formula().isEmpty();
            RowImage source = stayed ? requireNonNull(earlier) : image;
            if (source.isNull(place)) {
                row.set(column, null);
            } else if (source.has(place)) {
                read(row, column, under.readers().get(column), source.value(place));
            }
        }
        return row;
    }

    private void read(LoggedRow row, int column, ValueReader reader, ByteBuffer stored) {
        try {
            byte[] value = reader.text().apply(stored);
            if (reader.conversion().isEmpty() || value.length == 0) {
                row.set(column, value);
            } else if (value.length <= RowQueries.MOST_BYTES) {
                unconverted
                        .computeIfAbsent(reader.conversion().get(), conversion -> new ArrayList<>())
                        .add(new Unconverted(row, column, value));
            }
        } catch (IllegalArgumentException unsure) {
            // The value stays unknown, so its row is read from the table.
        }
    }

    @Override
    public Changes drain() throws SQLException, TableChangedException {
        try {
            convert();
            Function<LoggedRow, Condition.Verdict> verdicts = judge();
            Changes changes = new Changes(steps.width());
            for (Pending change : pending) {
                if (change.before() == null && change.after() == null) {
                    changes.tell(change.history());
                    changes.truncate();
                } else {
                    changes.tell(steps.recall(change.history(), change.before(), verdicts));
                    steps.add(change.before(), change.after(), verdicts, changes);
                }
            }
            return changes;
        } finally {
            pending.clear();
            unconverted.clear();
        }
    }

    private void convert() throws SQLException, TableChangedException {
        for (Map.Entry<ValueReader.Conversion, List<Unconverted>> group : unconverted.entrySet()) {
            List<Unconverted> values = group.getValue();
            List<byte @Nullable []> texts = queries.evaluate(
                    "IF(" + group.getKey().unfaithful() + ", NULL, CONVERT("
                            + group.getKey().text() + " USING utf8mb4))",
                    List.of("b"),
                    Set.of(),
                    values.stream()
                            .map(value -> "x'" + HexFormat.of().formatHex(value.bytes()) + "'")
                            .toList());
            for (int at = 0; at < values.size(); at++) {
                if (texts.get(at) != null) {
                    values.get(at).row().set(values.get(at).column(), texts.get(at));
                }
            }
        }
    }

    /** A row with an identity is deleted whether it has met the condition or not, so its old values count only as history. */
    private Function<LoggedRow, Condition.Verdict> judge() throws SQLException, TableChangedException {
        if (condition.isEmpty()) {
            return row -> Condition.Verdict.MET;
        }
        List<LoggedRow> rows = pending.stream()
                .flatMap(change -> Stream.of(steps.needsOldRows() ? change.before() : null, change.after()))
                .filter(Objects::nonNull)
                .toList();
        Map<LoggedRow, Condition.Verdict> verdicts = condition.get().judge(rows, queries);
        return row -> verdicts.getOrDefault(row, Condition.Verdict.UNSURE);
    }

    @Override
    public void fetch(List<List<String>> identities, Batch rows) throws SQLException, TableChangedException {
        queries.fetch(identities, rows);
    }

    @Override
    public void cancel() {
        queries.cancel();
    }

    @Override
    public void close() {}
}
