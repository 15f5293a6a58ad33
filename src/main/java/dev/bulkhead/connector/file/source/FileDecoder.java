package dev.bulkhead.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.value.Kinds;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Tick;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers a call with the rows of some of the table's new files. Each file arrives whole, in the commit that has its receipt. */
final class FileDecoder implements ChangeDecoder, Lot {

    private static final long MOST_BYTES = 32L << 20;
    private static final int MOST_FILES = 200;
    private static final int PIECE_BYTES = 1 << 20;

    private final Intake intake;
    private final Watch watch;
    private final TableSchema schema;
    private final List<Column> columns;
    private final Account account;
    private final Consumer<TableSchema> onTurn;
    private final Batch batch = new Batch();
    private @Nullable Haul haul;
    private @Nullable PartReader rows;
    private @Nullable Refusal skipped;
    private Amount given = new Amount(0, 0);

    /** The calls that were made before it gathered. A later one may be for a file that it lacks. */
    private Tick answered = new Tick(0);

    private boolean turns;
    private boolean taken;
    private Runnable onCommit = () -> {};
    private volatile boolean cancelled;

    /** @param onTurn hears of the structure that the next file needs, if that is another */
    FileDecoder(Intake intake, Watch watch, TableSchema schema, RowLayout layout, Consumer<TableSchema> onTurn) {
        this.intake = intake;
        this.watch = watch;
        this.schema = schema;
        this.columns = layout.columnNames().stream().map(schema::require).toList();
        this.account = intake.account(schema.path());
        this.onTurn = onTurn;
        batch.aimFor(PIECE_BYTES);
    }

    /** A file that may fail comes alone, so that those before it arrive. */
    @Override
    public String gather(BooleanSupplier stopped) throws Exception {
        Settings settings = intake.settings(schema.path());
        Survey survey = new Survey(settings, schemas(settings).typed(), account::warn);
        List<Part> parts = new ArrayList<>();
        Map<String, Survey.Findings> findings = new HashMap<>();
        long bytes = 0;
        answered = watch.now();
        for (DataFile file : account.unread(watch.ready(schema.path()))) {
            try {
                Part part = account.rest(file, stopped);
                boolean suspect =
                        !part.isEmpty() && examine(part, settings, survey, findings, parts.isEmpty(), stopped);
                if (turns || (suspect && !parts.isEmpty())) {
                    break;
                }
                parts.add(part);
                bytes += part.weight();
                if (suspect || bytes >= MOST_BYTES || parts.size() == MOST_FILES) {
                    break;
                }
            } catch (IOException | Refusal error) {
                if (Faults.change(error).isEmpty() && parts.isEmpty()) {
                    throw error;
                } else if (Faults.change(error).isEmpty()) {
                    break;
                }
            }
        }
        haul = new Haul(settings, parts, survey, findings, schema, true);
        return "";
    }

    private Schemas schemas(Settings settings) {
        return new Schemas(schema.path(), settings, Optional.of(schema), account::warn);
    }

    /** Returns whether the file has something that the structure does not hold. */
    private boolean examine(
            Part part,
            Settings settings,
            Survey survey,
            Map<String, Survey.Findings> findings,
            boolean first,
            BooleanSupplier stopped)
            throws Exception {
        Survey.Findings found = Faults.in(part.file(), () -> survey.of(part, Survey.ALL_ROWS, stopped));
        findings.put(part.file().name(), found);
        Schemas schemas = schemas(settings);
        schemas.add(part.file(), found.columns());
        TableSchema needed = schemas.schema();
        if (!needed.equals(schema)) {
            turns = first;
            onTurn.accept(needed);
            return true;
        }
        Map<String, Kind> kinds = schema.columns().stream()
                .collect(Collectors.toMap(
                        column -> Names.fold(column.name()),
                        column -> column.type().kind()));
        return found.flawed()
                || found.columns().stream()
                        .anyMatch(trait -> trait.doubt().isPresent()
                                || (trait.kinds()
                                                & Kinds.of(kinds.getOrDefault(Names.fold(trait.name()), Kind.VARCHAR)))
                                        == 0);
    }

    @Override
    public boolean add(String transaction, byte[] layout, byte[] bytes, int from, int to) {
        if (!answered.holds(transaction)) {
            watch.missed(schema.path());
        }
        if (!turns && !taken) {
            taken = true;
            rows = new Sequence(requireNonNull(haul), haul.parts(), columns, () -> cancelled);
        }
        return !turns;
    }

    @Override
    public Changes drain() throws Exception {
        Refusal refusal = skipped;
        skipped = null;
        if (refusal != null) {
            given = new Amount(given.rows() + 1, given.bytes());
            throw refusal;
        }
        try {
            if (rows != null && !rows.fill(batch)) {
                close();
            }
        } catch (Refusal bad) {
            // The rows before it come first.
            skipped = bad.skipping(bad.skipped().orElseThrow(() -> bad));
        }
        Changes changes = new Changes(columns.size());
        for (RowCursor row = new RowCursor(batch, columns.size()); row.next(); ) {
            changes.add(Changes.Op.INSERT, row);
        }
        given = new Amount(given.rows() + batch.rows(), given.bytes() + batch.length());
        batch.clear();
        return changes;
    }

    @Override
    public boolean hasMore() {
        return rows != null || skipped != null;
    }

    @Override
    public Amount given(Amount added) {
        return given;
    }

    @Override
    public boolean hasReceipt() {
        return true;
    }

    @Override
    public Edit receipt(BooleanSupplier stopped) throws IOException {
        if (!taken || requireNonNull(haul).parts().isEmpty()) {
            return Edit.NONE;
        }
        Account.Entry entry = account.enter(requireNonNull(haul).parts(), schema, false, true, stopped);
        onCommit = entry.onCommit();
        return entry.edit();
    }

    @Override
    public void committed() {
        onCommit.run();
    }

    @Override
    public Lot lot() {
        return this;
    }

    @Override
    public void fetch(List<List<String>> identities, Batch found) {
        // A row that has been read is not there to be read again.
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        PartReader.release(rows);
        rows = null;
    }
}
