package dev.bulkhead.connector.iceberg.data;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Finds which of any number of hashes come more than once. Those that outgrow memory are dealt to files by some of their bits. */
final class Hashes implements Closeable {
    private static final int PILE_BITS = 6;
    private static final int FIRST_SIZE = 64;

    private final Path scratch;
    private final long budget;
    private final int shift;
    private final Map<Long, Pile> piles = new HashMap<>();
    private long[] held = new long[FIRST_SIZE];
    private int size;

    interface Listener {
        void repeated(long hash) throws IOException;
    }

    private record Pile(Path file, DataOutputStream out) {}

    Hashes(Path scratch, long budget) {
        this(scratch, budget, 0);
    }

    private Hashes(Path scratch, long budget, int shift) {
        this.scratch = scratch;
        this.budget = budget;
        this.shift = shift;
    }

    void add(long hash) throws IOException {
        if (size == held.length && 2L * size * Long.BYTES <= budget) {
            held = Arrays.copyOf(held, 2 * size);
        } else if (size == held.length) {
            thin();
            if (size > held.length / 2) {
                spill();
            }
        }
        held[size++] = hash;
    }

    /** Sorts them, and keeps at most two of each. */
    private void thin() {
        Arrays.sort(held, 0, size);
        int kept = 0;
        for (int at = 0; at < size; at++) {
            if (kept < 2 || held[kept - 2] != held[at]) {
                held[kept++] = held[at];
            }
        }
        size = kept;
    }

    private void spill() throws IOException {
        for (int at = 0; at < size; at++) {
            long number = (held[at] >>> shift) & ((1 << PILE_BITS) - 1);
            Pile pile = piles.get(number);
            if (pile == null) {
                Path file = Files.createTempFile(Files.createDirectories(scratch), "hashes", "");
                pile = new Pile(file, new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file))));
                piles.put(number, pile);
            }
            pile.out().writeLong(held[at]);
        }
        size = 0;
    }

    /** Names each once, after the last was added. */
    void findRepeated(Listener listener, Runnable sign) throws IOException {
        thin();
        if (!piles.isEmpty()) {
            spill();
            held = new long[FIRST_SIZE];
        }
        for (int at = 1; at < size; at++) {
            if (held[at] == held[at - 1]) {
                listener.repeated(held[at]);
            }
        }
        for (Pile pile : piles.values()) {
            sign.run();
            pile.out().close();
            try (Hashes next = new Hashes(scratch, budget, shift + PILE_BITS);
                    DataInputStream in =
                            new DataInputStream(new BufferedInputStream(Files.newInputStream(pile.file())))) {
                for (long left = Files.size(pile.file()) / Long.BYTES; left > 0; left--) {
                    next.add(in.readLong());
                }
                next.findRepeated(listener, sign);
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (Pile pile : piles.values()) {
            try {
                pile.out().close();
            } finally {
                Files.deleteIfExists(pile.file());
            }
        }
    }
}
