package dev.bulkhead.assist.talk;

import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** The messages that the arrow keys bring back, oldest first. */
public final class LineHistory {
    static final int MAX_ENTRIES = 500;
    static final int MAX_LENGTH = 2000;

    private final TextList stored;

    public LineHistory(Home home) {
        stored = new TextList(home, "history");
    }

    public List<String> all() throws IOException {
        return stored.read();
    }

    /** Its secrets have to be gone already. */
    public void add(String message) throws IOException {
        stored.change(entries -> append(entries, message));
    }

    /** Adds to a history in memory. A long paste is left out. */
    public static void append(List<String> entries, String message) {
        if (message.length() <= MAX_LENGTH && !message.isBlank()) {
            entries.remove(message);
            entries.add(message);
            entries.subList(0, Math.max(0, entries.size() - MAX_ENTRIES)).clear();
        }
    }

    public void remove(Collection<String> messages) throws IOException {
        stored.change(entries -> entries.removeAll(messages));
    }

    public void clear() throws IOException {
        stored.change(List::clear);
    }
}
