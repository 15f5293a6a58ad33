package dev.bulkhead.state;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One write to a PostgreSQL store. Puts and removals go to the server a page at a time. */
final class PostgresChanges implements StateStore.Changes {
    private final PostgresSession session;
    private final String job;
    private final Map<String, String> puts = new TreeMap<>();
    private final Set<String> removals = new TreeSet<>();
    private long bytes;

    PostgresChanges(PostgresSession session, String job) {
        this.session = session;
        this.job = job;
    }

    /** The first text after all keys that have the prefix. */
    static String end(String prefix) {
        return prefix + (char) 0x7f;
    }

    @Override
    public void put(String key, String value) throws StoreException {
        removals.remove(key);
        puts.put(key, value);
        bytes += value.length();
        flushIfFull();
    }

    @Override
    public boolean add(String key, String value) throws StoreException {
        flush();
        return !session.execute(
                        "INSERT INTO _bulkhead_state (job, key, value) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
                        job,
                        key,
                        value)
                .isEmpty();
    }

    @Override
    public void remove(String key) throws StoreException {
        puts.remove(key);
        removals.add(key);
        flushIfFull();
    }

    @Override
    public void removeAll(String prefix) throws StoreException {
        flush();
        session.execute(
                "DELETE FROM _bulkhead_state WHERE job = ? AND key >= ? AND key < ? AND key <> ''",
                job,
                prefix,
                end(prefix));
    }

    void flush() throws StoreException {
        if (!removals.isEmpty()) {
            session.execute(
                    "DELETE FROM _bulkhead_state WHERE job = ? AND key = ANY (?::text[])",
                    job,
                    removals.toArray(String[]::new));
        }
        if (!puts.isEmpty()) {
            session.execute(
                    "INSERT INTO _bulkhead_state (job, key, value) SELECT ?, * FROM unnest(?::text[], ?::text[])"
                            + " ON CONFLICT (job, key) DO UPDATE SET value = excluded.value",
                    job,
                    puts.keySet().toArray(String[]::new),
                    puts.values().toArray(String[]::new));
        }
        removals.clear();
        puts.clear();
        bytes = 0;
    }

    private void flushIfFull() throws StoreException {
        if (puts.size() + removals.size() >= StateStore.PAGE_ENTRIES || bytes >= StateStore.PAGE_BYTES) {
            flush();
        }
    }
}
