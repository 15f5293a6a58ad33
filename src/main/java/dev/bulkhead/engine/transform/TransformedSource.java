package dev.bulkhead.engine.transform;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Lot;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A source as its job's transforms leave it. A table whose rows they do not touch is the source's own. */
public final class TransformedSource implements Source {

    /** Gives a snapshot's structure as the transforms leave it. */
    interface Structures {
        Structure of(Selection table, Structure atSource) throws Exception;
    }

    private final Source source;
    private final Workbench bench;
    private final Structures structures;

    TransformedSource(Source source, Workbench bench, Structures structures) {
        this.source = source;
        this.bench = bench;
        this.structures = structures;
    }

    /** For a job that follows no log. */
    public static Source of(Job job, Source source, Warnings warnings) {
        return job.transforms().isEmpty()
                ? source
                : new TransformedSource(
                        source, new Workbench(job, source.server(), warnings), (table, structure) -> structure);
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) throws Exception {
        List<SourceTable> tables = new ArrayList<>(source.describe(selections, readers));
        for (int at = 0; at < tables.size(); at++) {
            if (bench.chain(selections.get(at).path()).touchesRows()) {
                tables.set(at, transformed(selections.get(at), tables.get(at)));
            }
        }
        return tables;
    }

    private SourceTable transformed(Selection selection, SourceTable table) {
        return new SourceTable() {
            @Override
            public long estimatedRows() {
                return table.estimatedRows();
            }

            @Override
            public Optional<List<TablePath>> parents() {
                return table.parents();
            }

            @Override
            public Lot lot() {
                return table.lot();
            }

            @Override
            public Map<String, Long> nulled(Chunk chunk) {
                return table.nulled(chunk);
            }

            @Override
            public void passOver(Chunk chunk, Map<String, Long> nulled) {
                table.passOver(chunk, nulled);
            }

            @Override
            public TableReader open() throws Exception {
                return new TransformedReader(table.open(), selection, bench, structures);
            }
        };
    }

    @Override
    public void join(String view) throws Exception {
        source.join(view);
    }

    @Override
    public String view() throws Exception {
        return source.view();
    }

    @Override
    public List<Listed> list() throws Exception {
        return source.list();
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) throws Exception {
        return source.leftBehind(tables);
    }

    @Override
    public Optional<Inbox> inbox() {
        return source.inbox();
    }

    @Override
    public Server server() {
        return source.server();
    }

    @Override
    public void ping() throws Exception {
        source.ping();
    }

    @Override
    public void close() {
        source.close();
    }
}
