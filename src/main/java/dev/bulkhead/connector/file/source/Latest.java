package dev.bulkhead.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Of the rows that share a key in different files, passes on those of the last file, as reading one file after the other into
 * the target would. So it reads the files backwards, and remembers 128 bits of each key.
 */
final class Latest implements PartReader {

    /** Opens one part, with a test for its rows. */
    interface Opener {
        PartReader open(Part part, Predicate<RowCursor> test);
    }

    private static final int SLOT = 3;
    private static final long MOST_LONGS =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4 / Long.BYTES);

    private final List<Part> parts;
    private final List<Integer> key;
    private final List<Column> columns;
    private final Opener opener;
    private final MessageDigest digest;

    /** For each key its two halves, and the number of its file from 1. */
    private long[] slots = new long[SLOT << 10];

    private int size;
    private int file;
    private @Nullable PartReader reader;

    Latest(List<Part> parts, List<Column> columns, List<String> key, Opener opener) throws NoSuchAlgorithmException {
        this.parts = parts;
        this.columns = columns;
        this.key = key.stream()
                .map(columns.stream().map(Column::name).toList()::indexOf)
                .toList();
        this.opener = opener;
        this.digest = MessageDigest.getInstance("SHA-256");
        this.file = parts.size() + 1;
    }

    @Override
    public boolean fill(Batch batch) throws Exception {
        if (reader == null) {
            reader = opener.open(parts.get(--file - 1), this::isLatest);
        }
        if (reader.fill(batch)) {
            return true;
        }
        close();
        return file > 1;
    }

    private boolean isLatest(RowCursor row) {
        for (int place : key) {
            if (columns.get(place).type().kind() == Kind.DECIMAL
                    && Character.isDigit(row.bytes()[row.end(place) - 1])) {
                digest.update(new BigDecimal(row.text(place))
                        .stripTrailingZeros()
                        .toString()
                        .getBytes(UTF_8));
            } else {
                digest.update(row.bytes(), row.start(place), row.end(place) - row.start(place));
            }
            digest.update((byte) '\t');
        }
        ByteBuffer hash = ByteBuffer.wrap(digest.digest());
        long high = hash.getLong();
        long low = hash.getLong();
        int at = find(slots, high, low);
        if (slots[at + 2] != 0) {
            return slots[at + 2] == file;
        } else if (file > 1) {
            slots[at] = high;
            slots[at + 1] = low;
            slots[at + 2] = file;
            if (++size > slots.length / SLOT / 4 * 3) {
                grow();
            }
        }
        return true;
    }

    private static int find(long[] table, long high, long low) {
        int at = SLOT * Math.floorMod(high, table.length / SLOT);
        while (table[at + 2] != 0 && (table[at] != high || table[at + 1] != low)) {
            at = (at + SLOT) % table.length;
        }
        return at;
    }

    private void grow() {
        if (2L * slots.length > MOST_LONGS) {
            throw Refusal.ofTable(
                    "its files have more than " + size
                            + " keys, too many to find each one's last row with this much memory",
                    "Raise the heap (JAVA_OPTS=-Xmx8g). If no key repeats, set it with a transform instead of source.key");
        }
        long[] larger = new long[2 * slots.length];
        for (int at = 0; at < slots.length; at += SLOT) {
            if (slots[at + 2] != 0) {
                System.arraycopy(slots, at, larger, find(larger, slots[at], slots[at + 1]), SLOT);
            }
        }
        slots = larger;
    }

    @Override
    public void close() {
        PartReader.release(reader);
        reader = null;
    }
}
