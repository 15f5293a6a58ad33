package dev.bulkhead.engine.table;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.incremental.Cursor;
import dev.bulkhead.engine.resume.Division;
import dev.bulkhead.engine.resume.Portion;
import dev.bulkhead.engine.resume.TableJournal;
import dev.bulkhead.engine.resume.Tally;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Does one unit of work between the two ends, telling its attempt which phase it is in. */
final class Transfer {
    private final Attempt attempt;
    private final TableRun table;
    private final TableJournal journal;
    private final Portion portion;
    private final Destination destination;
    private final Sink sink;
    private final Checkpoints checkpoints;
    private final Pump pump;

    Transfer(TableRun table, Attempt attempt, Sink sink, Checkpoints checkpoints, Pump pump) {
        this.attempt = attempt;
        this.table = table;
        this.journal = table.journal();
        this.portion = journal.portion();
        this.destination = table.planned().destination();
        this.sink = sink;
        this.checkpoints = checkpoints;
        this.pump = pump;
    }

    Outcome start(long chunkBytes) throws Exception {
        journal.readsEdition(attempt.gather(lot()));
        TableReader reader = openReader();
        attempt.enter(Phase.DISCOVERY);
        TableSchema schema = reader.schema();
        if (journal.division().isPresent()) {
            Optional<Outcome> resumed = table.mustStartAgain() ? Optional.empty() : resume(reader, schema);
            if (resumed.isPresent()) {
                return resumed.get();
            }
            enterUnwatched(Phase.SAVE_MODE);
            journal.forget();
        }
        enterUnwatched(Phase.SAVE_MODE);
        journal.requireRepeatable();
        table.letters().forget();
        table.countFrom(Tally.NONE);
        checkpoints.acknowledge(table);
        journal.sequel().reshape(reader, attempt);
        attempt.enter(Phase.SINK_INIT);
        TargetTable target = match(schema);
        enterUnwatched(Phase.SOURCE_INIT);
        Optional<Cursor> cursor = portion.cursor(schema, target);
        boolean divisible = journal.sequel().begin(reader, schema)
                && !(reader.suitsOnePiece(chunkBytes) && target.prefersOnePiece());
        List<Chunk> chunks = portion.cut(
                cursor,
                reader,
                divisible && target.acceptsChunks() && pump.sorting().allowsChunks(),
                chunkBytes);
        enterUnwatched(Phase.SAVE_MODE);
        portion.admit(cursor, destination);
        TableWriter writer = attempt.hold(target.open());
        writer.prepare(chunks.size() > 1);
        portion.prepared(target.footprint());
        if (chunks.size() > 1) {
            enterCommit();
            journal.divide(writer, schema, destination, target.footprint(), chunks, Optional.empty());
            return new Copied.Divided(
                    IntStream.range(0, chunks.size())
                            .mapToObj(at -> new Piece(at, chunks.get(at)))
                            .toList(),
                    reader.vantage(),
                    0);
        }
        pump.run(reader, portion.of(reader, chunks.get(0)), writer);
        if (target.completesAtomically()) {
            return complete(writer);
        }
        enterCommit();
        journal.divide(writer, schema, destination, target.footprint(), chunks, Optional.of(tally()));
        return new Copied.Divided(List.of(), Optional.empty(), pump.rows());
    }

    /** Goes on with the chunks that are missing, if the source can still cut them and the sink still has the others. */
    private Optional<Outcome> resume(TableReader reader, TableSchema schema) throws Exception {
        Optional<Division> division = journal.divisionFor(schema, destination);
        if (division.isEmpty() || !portion.resume(division.get(), schema)) {
            return Optional.empty();
        }
        List<Piece> missing = new ArrayList<>();
        for (int number : journal.missing(division.get())) {
            Optional<Chunk> chunk = reader.adopt(division.get().ranges().get(number));
            if (chunk.isEmpty()) {
                return Optional.empty();
            }
            missing.add(new Piece(number, chunk.get()));
        }
        enterUnwatched(Phase.SAVE_MODE);
        Footprint footprint = division.get().stamp().footprint();
        Tally committed = journal.committed();
        Optional<String> vantage = reader.vantage();

        return sink.resume(schema, destination, footprint, committed.rows() > 0, missing.isEmpty())
                .map(target -> {
                    table.aimAt(target, schema);
                    table.countFrom(committed);
                    return new Copied.Divided(missing, vantage, 0);
                });
    }

    Outcome chunk(Piece piece) throws Exception {
        long began = System.nanoTime();
        return copy(openReader(), piece, began);
    }

    /** The piece has the owner's vantage for its view. */
    Outcome borrowed(Piece piece) throws Exception {
        long began = System.nanoTime();
        TableReader reader = openReader();
        Optional<Chunk> chunk = reader.seesAs(piece.chunk().view())
                ? reader.borrow(piece.chunk().range())
                : Optional.empty();
        if (chunk.isEmpty() || journal.divisionFor(reader.schema(), destination).isEmpty()) {
            throw new TableChangedException("this worker no longer sees it as its owner does");
        }
        return copy(reader, new Piece(piece.number(), chunk.get()), began);
    }

    private Outcome copy(TableReader reader, Piece piece, long beganNanos) throws Exception {
        TableWriter writer = openWriter();
        pump.run(reader, portion.of(reader, piece.chunk()), writer);
        enterCommit();
        journal.commitChunk(writer, piece.number(), tally());
        return new Copied.OneChunk(pump.rows(), Duration.ofNanos(System.nanoTime() - beganNanos));
    }

    Outcome complete() throws Exception {
        attempt.enter(Phase.RUNTIME_WRITE);
        journal.confirmChunks();
        return complete(openWriter());
    }

    private Outcome complete(TableWriter writer) throws Exception {
        Edit receipt = attempt.receipt(lot());
        enterUnwatched(Phase.RUNTIME_WRITE);
        long rows = journal.committed().rows() + pump.rows();
        pump.sorting().beforeCompleting(table.target().orElseThrow(), rows);
        writer.complete(rows);
        pump.sorting().arrive(writer);
        if (!receipt.isEmpty()) {
            writer.record(receipt);
        }
        enterCommit();
        journal.arrive(writer, table.target().orElseThrow().footprint(), tally());
        lot().committed();
        return new Copied.Completed(pump.rows());
    }

    private Lot lot() {
        return table.planned().source().lot();
    }

    private Tally tally() {
        return journal.tally(pump.rows(), pump.sorting().setAside(), table.elapsed());
    }

    /** A target remembers what earlier attempts left in it, so it is kept for as long as the source table is the same. */
    private TargetTable match(TableSchema schema) throws Exception {
        Optional<TargetTable> earlier = table.targetFor(schema);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        TargetTable target = sink.match(schema, destination);
        table.aimAt(target, schema);
        return target;
    }

    private TableReader openReader() throws Exception {
        attempt.enter(Phase.SOURCE_INIT);
        checkpoints.touch(table);
        return attempt.hold(table.planned().source().open());
    }

    private TableWriter openWriter() throws Exception {
        attempt.enter(Phase.RUNTIME_WRITE);
        return attempt.hold(table.target().orElseThrow().open());
    }

    private void enterCommit() throws Attempt.Stopped {
        attempt.enter(Phase.CHECKPOINT);
        checkpoints.touch(table);
    }

    private void enterUnwatched(Phase phase) throws Attempt.Stopped {
        attempt.enterUnwatched(phase);
        checkpoints.acknowledge(table);
    }
}
