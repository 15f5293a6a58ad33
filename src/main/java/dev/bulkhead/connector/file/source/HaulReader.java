package dev.bulkhead.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.generate.Literals;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Tick;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table from the files that were gathered for its copy. */
final class HaulReader implements TableReader {

    /** A smaller chunk than the usual one asks for short transactions. */
    private static final long USUAL_CHUNK_BYTES = 32L << 20;

    private static final long MOST_IN_ONE_PIECE = 1L << 30;

    private final Haul haul;
    private final Selection selection;
    private final List<Part> parts;
    private final Runnable onChange;
    private @Nullable PartReader rows;
    private volatile boolean cancelled;

    /** @param onChange hears that a file is no longer as it was gathered */
    HaulReader(Haul haul, Selection selection, Runnable onChange) {
        this.haul = haul;
        this.selection = selection;
        this.onChange = onChange;
        this.parts = FileTable.wantsRows(selection) ? haul.parts() : List.of();
    }

    @Override
    public TableSchema schema() {
        return selection.narrow(haul.schema());
    }

    @Override
    public Structure structure() {
        return FollowedFiles.structure(haul.schema(), selection);
    }

    /** The receipts say which files a copy has, so it need not hold any of the log's calls. */
    @Override
    public Position seam() {
        return new Tick(0);
    }

    private boolean keysMayRepeat() {
        return parts.size() > 1 && !haul.schema().key().isEmpty();
    }

    @Override
    public List<Chunk> split(long chunkBytes) throws Exception {
        List<Span> spans = parts.isEmpty() || keysMayRepeat()
                ? List.of()
                : unchanged(() -> Span.divide(haul, chunkBytes, () -> cancelled));
        return spans.size() > 1 ? spans.stream().map(Span::chunk).toList() : List.of(Chunk.WHOLE);
    }

    @Override
    public boolean suitsOnePiece(long chunkBytes) {
        return chunkBytes >= USUAL_CHUNK_BYTES
                && parts.stream().mapToLong(Part::weight).sum() <= MOST_IN_ONE_PIECE;
    }

    @Override
    public Optional<Chunk> adopt(String range) {
        return Span.parse(range, parts.size()).map(Span::chunk);
    }

    @Override
    public Optional<String> highest(String column, Chunk chunk) throws Exception {
        Column wanted = haul.schema().require(column);
        start(chunk, new RowLayout(RowFormat.TEXT, List.of(wanted)));
        String highest = null;
        Batch batch = new Batch();
        for (boolean more = true; more; batch.clear()) {
            try {
                more = fill(batch);
            } catch (Refusal refusal) {
                // The copy names the line.
                RowValues unused = refusal.skipped().orElseThrow(() -> refusal);
            }
            for (RowCursor row = new RowCursor(batch, 1); row.next(); ) {
                if (!row.isNull(0)
                        && (highest == null || Literals.compare(wanted.type().kind(), row.text(0), highest) > 0)) {
                    highest = row.text(0);
                }
            }
        }
        return Optional.ofNullable(highest);
    }

    @Override
    public void start(Chunk chunk, RowLayout layout) throws Exception {
        close();
        List<Part> some = chunk.range().isEmpty()
                ? parts
                : Span.parse(chunk.range(), parts.size()).orElseThrow().of(parts);
        List<String> key = keysMayRepeat() ? haul.schema().key() : List.of();
        List<Column> columns = Stream.concat(
                        layout.columnNames().stream(),
                        Stream.concat(key.stream(), chunk.filters().stream().flatMap(RowFilter::concerned))
                                .filter(name -> !layout.columnNames().contains(name))
                                .distinct())
                .map(haul.schema()::require)
                .toList();
        Predicate<RowCursor> wanted = chunk.filters().stream()
                .map(filter -> Filtered.test(filter, columns))
                .reduce(row -> true, Predicate::and);
        BiFunction<List<Part>, Predicate<RowCursor>, PartReader> filtered = (read, test) -> new Filtered(
                new Sequence(haul, read, columns, () -> cancelled),
                columns.size(),
                layout.columns().size(),
                test);
        if (!key.isEmpty()) {
            rows = new Latest(some, columns, key, (part, latest) -> filtered.apply(List.of(part), latest.and(wanted)));
        } else {
            rows = chunk.filters().isEmpty()
                    ? new Sequence(haul, some, columns, () -> cancelled)
                    : filtered.apply(some, wanted);
        }
        if (chunk.range().isEmpty()) {
            rows = new ReadAhead(rows);
        }
    }

    @Override
    public boolean fill(Batch batch) throws Exception {
        return unchanged(() -> requireNonNull(rows).fill(batch));
    }

    private <T> T unchanged(Faults.Work<T> work) throws Exception {
        try {
            return work.run();
        } catch (Exception error) {
            String change = Faults.change(error).orElseThrow(() -> error);
            onChange.run();
            throw new TableChangedException(change);
        }
    }

    @Override
    public void singleOutBadRows() {
        // It always can go on after one.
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
