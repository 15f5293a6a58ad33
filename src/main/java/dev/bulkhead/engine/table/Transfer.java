package dev.bulkhead.engine.table;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Does one unit of work between the two ends, telling its attempt which phase it is in. */
final class Transfer {

    private final Attempt attempt;
    private final TableRun table;
    private final Checkpoints checkpoints;
    private final Pump pump;

    Transfer(Attempt attempt, Checkpoints checkpoints, Pump pump) {
        this.attempt = attempt;
        this.table = attempt.table();
        this.checkpoints = checkpoints;
        this.pump = pump;
    }

    Outcome start(Sink sink, long chunkBytes) throws Exception {
        TableReader reader = openReader();
        attempt.enter(Phase.DISCOVERY);
        TableSchema schema = reader.schema();
        attempt.enter(Phase.SINK_INIT);
        TargetTable target = match(sink, schema);
        attempt.enter(Phase.SOURCE_INIT);
        List<Chunk> chunks = target.acceptsChunks()
                ? unwatched(Phase.SOURCE_INIT, () -> reader.split(chunkBytes))
                : List.of(Chunk.WHOLE);
        boolean divided = chunks.size() > 1;
        TableWriter writer = unwatched(Phase.SAVE_MODE, () -> {
            TableWriter opened = attempt.hold(target.open());
            opened.prepare(divided);
            return opened;
        });
        if (divided) {
            commit(writer);
            return new Outcome.Divided(chunks);
        }
        pump.run(reader, chunks.get(0), writer);
        return complete(writer);
    }

    Outcome chunk(Chunk chunk) throws Exception {
        TableReader reader = openReader();
        TableWriter writer = openWriter();
        pump.run(reader, chunk, writer);
        commit(writer);
        return new Outcome.ChunkCopied(pump.rows());
    }

    Outcome complete() throws Exception {
        return complete(openWriter());
    }

    /** A target remembers what earlier attempts left in it, so it is kept for as long as the source table is the same. */
    private TargetTable match(Sink sink, TableSchema schema) throws Exception {
        Optional<TargetTable> earlier = table.targetFor(schema);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        if (table.target().isPresent()) {
            table.target().get().discard();
        }
        TargetTable target = sink.match(schema, table.planned().destination());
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

    private Outcome complete(TableWriter writer) throws Exception {
        unwatched(Phase.RUNTIME_WRITE, () -> {
            writer.complete();
            return writer;
        });
        commit(writer);
        return new Outcome.Completed(pump.rows());
    }

    private void commit(TableWriter writer) throws Exception {
        attempt.enter(Phase.CHECKPOINT);
        checkpoints.touch(table);
        writer.commit();
    }

    private <T> T unwatched(Phase phase, Callable<T> step) throws Exception {
        attempt.enterUnwatched(phase);
        checkpoints.acknowledge(table);
        return step.call();
    }
}
