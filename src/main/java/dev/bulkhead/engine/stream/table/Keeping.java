package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.notes.Holdup;
import dev.bulkhead.model.TablePath;
import java.util.Optional;

/**
 * The changes that are kept for a table, and the bookmark from which they go on. Giving them up begins a new generation, which
 * needs a copy. Its table's lock guards all but {@link #queue} and {@link #countedBytes}.
 */
final class Keeping {
    private final Setup setup;
    private final TablePath path;
    private volatile ChangeQueue queue;
    private Optional<Bookmark> bookmark;
    private long generation;
    private long behindSinceMillis;

    /** What the log said when they began to be kept; empty while they are not. */
    private Optional<String> mark;

    /** What the table had to park during its copy, which does not count against the limit. */
    private volatile long allowance;

    Keeping(Setup setup, TablePath path, Optional<Bookmark> bookmark, Holdup holdup, Backlog backlog) {
        this.setup = setup;
        this.path = path;
        this.bookmark = bookmark;
        this.generation = holdup.generation();
        this.queue = setup.queue(backlog, holdup.sinceMillis());
        this.mark = current().map(last -> last.origin().mark());
        this.allowance = holdup.paused() || holdup.failure().isPresent() ? 0 : backlog.bytes();
        this.behindSinceMillis = setup.clock().millis();
    }

    ChangeQueue queue() {
        return queue;
    }

    long generation() {
        return generation;
    }

    Optional<String> mark() {
        return mark;
    }

    /** The latest, of whatever generation. */
    Optional<Bookmark> bookmark() {
        return bookmark;
    }

    /** The latest, if it is of this generation. */
    Optional<Bookmark> current() {
        return bookmark.filter(last -> last.origin().generation() == generation);
    }

    /** Changes are kept from now on, if they were not. Returns the mark under which they are. */
    String begin(String present) {
        mark = mark.or(() -> Optional.of(present));
        return mark.orElseThrow();
    }

    /** Returns whether the changes came from the present queue. */
    boolean delivered(ChangeQueue from, Delivery.Delivered delivered) {
        bookmark = Optional.of(delivered.bookmark());
        if (!from.equals(queue)) {
            return false;
        }
        delivered.cursor().consume();
        allowance = queue.backlogBytes() == 0 ? 0 : allowance;
        return true;
    }

    /** Returns whether the copy is of this generation. */
    boolean arrived(Bookmark next) {
        bookmark = Optional.of(next);
        if (current().isEmpty()) {
            return false;
        }
        allowance = queue.backlogBytes();
        return true;
    }

    /** Returns false if none were kept. */
    boolean giveUp() {
        if (mark.isEmpty()) {
            return false;
        }
        behindSinceMillis = isLevel() ? setup.clock().millis() : sinceMillis();
        mark = Optional.empty();
        queue.discard();
        queue = setup.queue(setup.backlogs().empty(path, ++generation, 0), 0);
        return true;
    }

    /** The whole backlog counts against the limit from now on. */
    void countAll() {
        allowance = 0;
    }

    long countedBytes() {
        return Math.max(0, queue.backlogBytes() - allowance);
    }

    /** For how long the target has lacked something. */
    long lagMillis() {
        return isLevel() ? 0 : setup.clock().millis() - sinceMillis();
    }

    private boolean isLevel() {
        return current().isPresent() && queue.isEmpty();
    }

    private long sinceMillis() {
        return current().isPresent() ? queue.sinceMillis() : behindSinceMillis;
    }
}
