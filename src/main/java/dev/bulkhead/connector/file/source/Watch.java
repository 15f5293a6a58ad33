package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Folder;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Tick;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows which files wait for their tables, and numbers the calls to read them. A call names no file, so it may be repeated,
 * parked or lost: whoever answers it reads what has no receipt. Any thread may use it.
 */
final class Watch {

    /** A call that the engine has dropped, or that found nothing to read, is made up for after this time. */
    private static final Duration REMINDER = Duration.ofSeconds(30);

    record Call(Tick tick, TablePath table) {}

    /** What a table was last called for. */
    private record Called(int files, long commits, long nanos) {}

    private final Intake intake;
    private final Map<TablePath, List<DataFile>> unread = new HashMap<>();
    private final Map<TablePath, List<DataFile>> ready = new ConcurrentHashMap<>();
    private final Map<TablePath, Called> called = new HashMap<>();
    private final List<Call> due = new ArrayList<>();
    private Set<TablePath> followed = Set.of();
    private boolean expecting;

    /** Counted from the time, so that it is beyond any that an earlier process has left in a backlog. */
    private long number = System.currentTimeMillis() * 1000;

    Watch(Intake intake) {
        this.intake = intake;
    }

    Folder.Listing look() throws IOException {
        Folder.Listing listing = intake.look();
        synchronized (this) {
            unread.clear();
            listing.files()
                    .forEach((table, files) ->
                            unread.put(table, intake.account(table).unread(files)));
            intake.stillness()
                    .keep(unread.values().stream().flatMap(List::stream).toList());
            review();
        }
        return listing;
    }

    /** Looks again at the files that it knows of, and calls the tables for which something has changed. */
    synchronized void review() throws IOException {
        Map<TablePath, List<DataFile>> complete = new HashMap<>();
        expecting = false;
        for (Map.Entry<TablePath, List<DataFile>> table : unread.entrySet()) {
            Account account = intake.account(table.getKey());
            long commits = account.commits();
            List<DataFile> waiting = new ArrayList<>();
            List<DataFile> files = new ArrayList<>();
            for (DataFile listed : account.unread(table.getValue())) {
                Optional<DataFile> file = intake.stillness().complete(listed);
                file.ifPresent(files::add);
                waiting.add(file.orElse(listed));
                expecting |= file.isEmpty();
            }
            table.setValue(waiting);
            if (!files.isEmpty()) {
                complete.put(table.getKey(), files);
                ready.put(table.getKey(), files);
                call(table.getKey(), files, commits);
            }
        }
        unread.values().removeIf(List::isEmpty);
        ready.keySet().retainAll(complete.keySet());
        called.keySet().retainAll(complete.keySet());
    }

    private void call(TablePath table, List<DataFile> files, long commits) {
        Called now = new Called(files.stream().map(DataFile::stored).toList().hashCode(), commits, System.nanoTime());
        Called last = called.get(table);
        if (followed.contains(table)
                && (last == null
                        || last.files != now.files
                        || last.commits != commits
                        || now.nanos - last.nanos > REMINDER.toNanos())) {
            called.put(table, now);
            due.add(new Call(new Tick(++number), table));
        }
    }

    /** The table's complete files that had no receipt a moment ago. */
    List<DataFile> ready(TablePath table) {
        return ready.getOrDefault(table, List.of());
    }

    Set<TablePath> readyTables() {
        return Set.copyOf(ready.keySet());
    }

    /** Whether some file may be complete soon. */
    synchronized boolean isExpecting() {
        return expecting;
    }

    synchronized void follow(Set<TablePath> tables) {
        followed = tables;
    }

    /** Hands the calls that are due to the list, and returns the position after them. */
    synchronized Tick take(List<Call> calls) {
        calls.addAll(due);
        due.clear();
        return now();
    }

    /** The table was not there to hear its call, or had already gathered its files. */
    synchronized void missed(TablePath table) {
        called.remove(table);
    }

    synchronized Tick now() {
        return new Tick(number);
    }

    synchronized void pass(Position position) {
        number = Math.max(number, ((Tick) position).number());
        due.clear();
        called.clear();
    }
}
