package dev.bulkhead.state;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.StringDataType;
import org.jspecify.annotations.Nullable;

/** One open file of H2's storage engine, MVStore. Its SQL engine would cost every start far more. For one thread. */
final class H2File implements StateStore.Changes, AutoCloseable {
    /** The entry that holds the size of all others. No page reaches it, since every key follows it. */
    private static final String LIVE = "";

    private static final int ENTRY_OVERHEAD = 16;
    private static final int MAX_UNSAVED = 2 << 20;

    private final RandomAccessFile raw;
    private final SealedFile file;
    private final MVStore engine;
    private final MVMap<String, String> entries;
    private final boolean writable;
    private long live;

    /** Takes over the file, which must be verified or new. */
    H2File(RandomAccessFile raw, SealedFile file, boolean writable) {
        this.raw = raw;
        this.file = file;
        this.writable = writable;
        engine = FileLoan.openEngine(file, writable);
        engine.setReuseSpace(false);
        entries = engine.openMap(
                "state",
                new MVMap.Builder<String, String>()
                        .keyType(StringDataType.INSTANCE)
                        .valueType(StringDataType.INSTANCE));
        live = Long.parseLong(entries.getOrDefault(LIVE, "0"));
    }

    @Override
    public void put(String key, String value) {
        live += weight(key, value) - weight(key, entries.put(key, value));
        spill();
    }

    @Override
    public boolean add(String key, String value) {
        boolean free = !entries.containsKey(key);
        if (free) {
            put(key, value);
        }
        return free;
    }

    @Override
    public void remove(String key) {
        live -= weight(key, entries.remove(key));
        spill();
    }

    @Override
    public void removeAll(String prefix) {
        for (String key = entries.ceilingKey(prefix);
                key != null && key.startsWith(prefix);
                key = entries.higherKey(key)) {
            if (!key.equals(LIVE)) {
                remove(key);
            }
        }
    }

    List<StateStore.Entry> page(String prefix, String after) {
        List<StateStore.Entry> page = new ArrayList<>();
        Cursor<String, String> cursor = entries.cursor(prefix.compareTo(after) > 0 ? prefix : after + '\0');
        long bytes = 0;
        while (page.size() < StateStore.PAGE_ENTRIES
                && bytes < StateStore.PAGE_BYTES
                && cursor.hasNext()
                && cursor.next().startsWith(prefix)) {
            page.add(new StateStore.Entry(cursor.getKey(), cursor.getValue()));
            bytes += cursor.getValue().length();
        }
        return page;
    }

    void commit() throws IOException {
        String total = Long.toString(live);
        if (!total.equals(entries.get(LIVE))) {
            entries.put(LIVE, total);
        }
        engine.commit();
        file.seal();
    }

    long entries() {
        return entries.sizeAsLong() - (entries.containsKey(LIVE) ? 1 : 0);
    }

    long size() {
        return file.size();
    }

    /** About how large the file would be if it were written anew. */
    long liveSize() {
        return live;
    }

    /** Forgets whatever is not committed. */
    @Override
    public void close() {
        engine.closeImmediately();
        try (raw) {
            if (writable) {
                file.trim();
            }
        } catch (IOException harmless) {
            // Nothing beyond the seal is ever read.
        }
    }

    /** Moves a large write out of memory. It still counts only once it is sealed. */
    private void spill() {
        if (engine.getUnsavedMemory() > MAX_UNSAVED) {
            engine.commit();
        }
    }

    private static long weight(String key, @Nullable String value) {
        return value == null ? 0 : (long) ENTRY_OVERHEAD + key.length() + value.length();
    }
}
