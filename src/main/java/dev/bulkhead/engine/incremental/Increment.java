package dev.bulkhead.engine.incremental;

import dev.bulkhead.job.Incremental;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.TableReader;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The rows that one run copies of an incremental table.
 *
 * @param from empty for a full copy
 * @param to the mark that commits with them
 */
public record Increment(Cursor cursor, Optional<Reach> from, Mark to) {

    /** What an increment is planned by. {@code began} is a time before the source's snapshot was taken. */
    public record Setting(Incremental settings, Mark.Basis basis, ZonedDateTime began, Consumer<String> warn) {}

    /** Asks the source how far the table reaches now. {@code last} has to hold for the cursor. */
    public static Increment after(Optional<Mark> last, Cursor cursor, TableReader reader, Setting setting)
            throws Exception {
        Optional<Reach> from = last.map(Mark::reach);
        Reach to = new Survey(cursor, reader, setting.began(), setting.warn()).after(from.orElse(Reach.NOWHERE));
        return new Increment(
                cursor, from, new Mark(setting.basis(), cursor.scale().name(), cursor.keyed(), to));
    }

    /** The full copy that an earlier process began, and that leads to this mark. */
    public static Increment resumed(Mark to, Incremental settings, TableSchema table) {
        return new Increment(Cursor.of(settings, table, to.keyed()), Optional.empty(), to);
    }

    /** The same, with the older rows too. */
    public Increment inFull() {
        return new Increment(cursor, Optional.empty(), to);
    }

    public boolean isFull() {
        return from.isEmpty() || filters().isEmpty();
    }

    /** The chunk's rows that belong to it. */
    public Chunk narrow(TableReader reader, Chunk chunk) {
        Chunk narrowed = chunk;
        for (RowFilter filter : filters()) {
            narrowed = reader.narrow(narrowed, filter);
        }
        return narrowed;
    }

    private List<RowFilter> filters() {
        return new Window(cursor, from, to.reach()).filters();
    }
}
