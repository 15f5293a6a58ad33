package dev.bulkhead.connector.iceberg.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds the rows of a copy that a later one with their key replaces, which happens where nothing at the source enforces the key.
 * One pass over unique keys is all that it takes. Those with equal hashes are read again and compared.
 */
public final class Duplicates {
    private final Keys keys;
    private final Listener listener;
    private final long budget;
    private final Set<Long> suspects = new HashSet<>();
    private long heaviest;
    private long found;

    public interface Keys {
        /** Gives all of them, in the same order each time. */
        void scan(Rows rows) throws IOException;
    }

    public interface Listener {
        /** Rows are counted from 0. */
        void replaced(long row) throws IOException;
    }

    public Duplicates(Keys keys, Listener listener, long budget) {
        this.keys = keys;
        this.listener = listener;
        this.budget = budget;
    }

    /** Returns how many there are. */
    public long find(Path scratch, Runnable sign) throws IOException {
        try (Hashes hashes = new Hashes(scratch, budget)) {
            keys.scan(key -> {
                heaviest = Math.max(heaviest, key.weight());
                hashes.add(key.longHash());
            });
            hashes.findRepeated(this::suspect, sign);
        }
        compare();
        return found;
    }

    private void suspect(long hash) throws IOException {
        suspects.add(hash);
        if (suspects.size() * heaviest > budget) {
            compare();
        }
    }

    private void compare() throws IOException {
        if (suspects.isEmpty()) {
            return;
        }
        Map<Row, Long> latest = new HashMap<>();
        AtomicLong rows = new AtomicLong();
        keys.scan(key -> {
            long row = rows.getAndIncrement();
            Long earlier = suspects.contains(key.longHash()) ? latest.put(key, row) : null;
            if (earlier != null) {
                found++;
                listener.replaced(earlier);
            }
        });
        suspects.clear();
    }

    public static String warning(long rows) {
        return "Its key is not unique at the source. Rows of its copy that later ones with their key replace: " + rows
                + ".";
    }
}
