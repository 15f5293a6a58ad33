package dev.bulkhead.connector.iceberg.data;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileAppender;
import org.jspecify.annotations.Nullable;

/**
 * Deals rows to their partitions' files, with one of those open at a time. When the rows outgrow memory, the largest partition
 * is written as it comes. The others go to a few files on disk, each of which is then dealt in the same way.
 */
public final class Fanout implements Rows, Closeable {
    private static final int PILES = 16;

    private final Output output;
    private final Table table;
    private final Path scratch;
    private final long budget;
    private final PartitionKey key;
    private final int salt = ThreadLocalRandom.current().nextInt() | 1;
    private final Map<Row, List<Row>> waiting = new HashMap<>();
    private final Map<Integer, Pile> piles = new HashMap<>();
    private @Nullable Lead lead;
    private long weight;

    private record Lead(Row partition, Series files) {}

    private record Pile(Path file, FileAppender<Row> rows) {}

    public Fanout(Output output, Path scratch, long budget) {
        this.output = output;
        this.table = output.table();
        this.scratch = scratch;
        this.budget = budget;
        this.key = new PartitionKey(table.spec(), table.schema());
    }

    @Override
    public void add(Row row) throws IOException {
        key.partition(row);
        Row partition = Row.of(key);
        if (lead != null) {
            (lead.partition().equals(partition) ? lead.files() : pile(partition)).add(row);
            return;
        }
        waiting.computeIfAbsent(partition, any -> new ArrayList<>()).add(row);
        weight += row.weight();
        if (weight > budget || table.spec().isUnpartitioned()) {
            overflow();
        }
    }

    private void overflow() throws IOException {
        Row largest = Collections.max(
                        waiting.entrySet(),
                        Comparator.comparingInt(some -> some.getValue().size()))
                .getKey();
        lead = new Lead(largest, new Series(output, table.spec(), largest));
        for (List<Row> rows : waiting.values()) {
            for (Row row : rows) {
                add(row);
            }
        }
        waiting.clear();
    }

    private Rows pile(Row partition) throws IOException {
        int number = (partition.hashCode() * salt) >>> Integer.numberOfLeadingZeros(PILES - 1);
        Pile pile = piles.get(number);
        if (pile == null) {
            Path file = Files.createTempFile(Files.createDirectories(scratch), "pile", ".parquet");
            pile = new Pile(file, ParquetFiles.appender(file, table.schema(), Map.of(), ParquetFiles.BUDGET / PILES));
            piles.put(number, pile);
        }
        return pile.rows()::add;
    }

    /** Adds all of its files to the output. */
    public void finish() throws IOException {
        for (Map.Entry<Row, List<Row>> partition : waiting.entrySet()) {
            try (Series files = new Series(output, table.spec(), partition.getKey())) {
                for (Row row : partition.getValue()) {
                    files.add(row);
                }
            }
        }
        closeFiles();
        for (Pile pile : piles.values()) {
            try (Fanout next = new Fanout(output, scratch, budget)) {
                ParquetFiles.read(ParquetFiles.localInput(pile.file()), table.schema(), next);
                next.finish();
            }
            Files.delete(pile.file());
        }
    }

    private void closeFiles() throws IOException {
        if (lead != null) {
            lead.files().close();
        }
        for (Pile pile : piles.values()) {
            pile.rows().close();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            closeFiles();
        } finally {
            for (Pile pile : piles.values()) {
                Files.deleteIfExists(pile.file());
            }
        }
    }
}
