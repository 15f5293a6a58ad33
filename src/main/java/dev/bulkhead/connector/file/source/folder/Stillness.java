package dev.bulkhead.connector.file.source.folder;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the files that are complete from those that someone may still be writing. Any thread may call it. */
public final class Stillness {

    /** A table cannot be read yet. It counts as blocked. */
    public static final class StillWritten extends IOException {
        private static final long serialVersionUID = 1L;

        public StillWritten(DataFile file) {
            super(file.label() + " is still being written");
        }
    }

    /** How much longer a file is waited for whose {@link Ending} is doubtful. */
    private static final int EARLY_END_FACTOR = 5;

    private record Seen(DataFile file, long sinceNanos, Ending ending, boolean complete) {}

    private final Duration settleTime;
    private final boolean wary;
    private final Map<String, Seen> seen = new HashMap<>();
    private Set<Path> held = Set.of();
    private OptionalLong heldAtNanos = OptionalLong.empty();

    /** @param wary whether half a file would not be mended by the next run */
    public Stillness(Duration settleTime, boolean wary) {
        this.settleTime = settleTime;
        this.wary = wary;
    }

    /** The file as it is now, if it is complete. */
    public synchronized Optional<DataFile> complete(DataFile listed) throws IOException {
        Seen before = seen.get(listed.label());
        if (listed.whole()
                || (before != null
                        && before.complete()
                        && before.file().isVersion(listed.stored().version()))) {
            return Optional.of(listed);
        }
        Optional<DataFile> now = listed.again();
        if (now.isEmpty()) {
            seen.remove(listed.label());
            return now;
        }
        DataFile file = now.get();
        Seen same = before != null && before.file().isVersion(file.stored().version())
                ? before
                : new Seen(file, System.nanoTime(), Ending.UNKNOWN, false);
        long since = same.sinceNanos();
        // Its own time may be ahead of this machine's clock.
        Duration quiet = Collections.max(List.of(
                Duration.between(file.stored().modified(), Instant.now()),
                Duration.ofNanos(System.nanoTime() - since)));
        boolean settled = quiet.compareTo(settleTime) >= 0;
        boolean overdue = quiet.compareTo(patience()) >= 0;
        Ending ending = settled && !overdue && same.ending() == Ending.UNKNOWN ? Ending.of(file) : same.ending();
        boolean complete = (overdue || (settled && ending == Ending.PLAUSIBLE))
                && !((wary || quiet.toMinutes() < 10) && isHeldOpen(file));
        seen.put(file.label(), new Seen(file, since, ending, complete));
        return now.filter(any -> complete);
    }

    /** The longest that a file which nobody writes to is waited for. */
    public Duration patience() {
        return wary ? settleTime.multipliedBy(EARLY_END_FACTOR) : settleTime;
    }

    /** Forgets all other files. */
    public synchronized void keep(Collection<DataFile> files) {
        seen.keySet().retainAll(files.stream().map(DataFile::label).collect(Collectors.toSet()));
    }

    private boolean isHeldOpen(DataFile file) {
        long fresh = Math.max(
                Duration.ofMillis(50).toNanos(),
                Math.min(settleTime.toNanos(), Duration.ofSeconds(1).toNanos()));
        if (heldAtNanos.isEmpty() || System.nanoTime() - heldAtNanos.getAsLong() > fresh) {
            held = OpenFiles.forWriting();
            heldAtNanos = OptionalLong.of(System.nanoTime());
        }
        try {
            return !held.isEmpty() && held.contains(Path.of(file.label()).toRealPath());
        } catch (IOException gone) {
            return true;
        }
    }
}
